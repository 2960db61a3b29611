import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The checkout when this runs as TypeScript, and `dist` when it runs compiled. */
const ROOT = fileURLToPath(new URL('..', import.meta.url));
const FROM_SOURCE = import.meta.url.endsWith('.ts');

/** It reads its own files, so it cannot be bundled. Only the capture function loads it, and gets a copy. */
export const BROWSER_DRIVER = 'playwright-core';

/** Every file directly in `functions/` is an entry point. */
export function entryPoints(): string[] {
  return readdirSync(join(ROOT, 'functions'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => basename(file, '.ts'));
}

export function bundle(name: string, folder: string): void {
  // Loaded here, because an installed package has its bundles and no esbuild.
  const esbuild: typeof import('esbuild') = createRequire(import.meta.url)('esbuild');
  esbuild.buildSync({
    absWorkingDir: ROOT,
    entryPoints: { index: `functions/${name}.ts` },
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    // What the code imports lazily, such as the PDF reader, is then not even parsed at a cold start.
    splitting: true,
    bundle: true,
    external: [BROWSER_DRIVER],
    platform: 'node',
    target: 'node20',
    format: 'esm',
    // The AWS SDK shakes down to the commands in use only in its ES module build.
    mainFields: ['module', 'main'],
    // Names stay, for stack traces and for errors that are told apart by them.
    minifyWhitespace: true,
    minifySyntax: true,
    banner: {
      js: "import{createRequire as bundleRequire}from'node:module';const require=bundleRequire(import.meta.url);",
    },
    logLevel: 'error',
  });
}

const built = new Map<string, string>();

/** The folder to deploy for an entry point. A checkout bundles afresh in each process, so it is never stale. */
export function bundleFolder(name: string): string {
  if (!FROM_SOURCE) return join(ROOT, 'bundles', name);
  const known = built.get(name);
  if (known) return known;
  const folder = scratchFolder();
  bundle(name, folder);
  built.set(name, folder);
  return folder;
}

let scratch: string | undefined;

/** A new folder that lasts as long as this process. */
export function scratchFolder(): string {
  if (!scratch) {
    const root = mkdtempSync(join(tmpdir(), 'citekeeper-synth-'));
    process.once('exit', () => rmSync(root, { recursive: true, force: true }));
    scratch = root;
  }
  return mkdtempSync(join(scratch, 'asset-'));
}
