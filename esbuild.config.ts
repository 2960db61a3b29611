import { readFileSync, rmSync } from 'node:fs';
import { buildSync } from 'esbuild';

// Bundles the command line, because finding and reading hundreds of small modules takes longer than most commands.

/** What the everyday commands load. The rest stays in node_modules: it is native, huge, or seldom needed. */
const INLINED = new Set(
  `@exodus/bytes banana-i18n bytes cheerio commander csv-parse csv-stringify dataloader diff encoding-sniffer entities env-paths fastest-levenshtein
   fzstd htmlparser2 http-link-header ipaddr.js lru-cache ms p-limit p-map picomatch saxen tldts tough-cookie
   undici yaml zod`.split(/\s+/),
);

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8')) as { dependencies: Record<string, string> };

rmSync('dist/cli', { recursive: true, force: true });
buildSync({
  entryPoints: ['lib/cli/main.ts'],
  outdir: 'dist/cli',
  bundle: true,
  splitting: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  external: Object.keys(dependencies).filter((name) => !INLINED.has(name)),
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  banner: {
    js: "import{createRequire as bundleRequire}from'node:module';const require=bundleRequire(import.meta.url);",
  },
  logLevel: 'error',
});
