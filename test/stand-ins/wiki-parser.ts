import { currentOf, redirectOf, type WikiStore } from './wiki-store.ts';

/** A small part of MediaWiki's parser: templates, their arguments, `#if` and external links. */

const hidden = (text: string) => text.replace(/[{|}[]/g, (char) => `&#${char.charCodeAt(0)};`);

/** Replaces from the inside out. */
function untilStable(text: string, pattern: RegExp, replace: (...parts: string[]) => string): string {
  const next = text.replace(pattern, replace);
  return next === text ? text : untilStable(next, pattern, replace);
}

function sourceOf(store: WikiStore, name: string) {
  const page = store.page(`Template:${name}`);
  const target = page && (store.page(redirectOf(page) || '') ?? page);
  return target && currentOf(target).text.replace(/<noinclude>.*?<\/noinclude>|<\/?includeonly>/gs, '');
}

function expand(sources: (name: string) => string | undefined, text: string, rejects: string[]): string {
  return untilStable(text, /\{\{([^{}]*)\}\}/g, (_, call) => {
    const [name = '', ...parts] = call!.split('|');
    if (name.startsWith('#if:')) return (name.slice(4).trim() ? parts[0] : parts[1]) ?? '';
    if (/^(#|msgnw:)/.test(name)) return '';
    let unnamed = 0;
    const args = new Map(
      parts.map((part) => {
        const [, key = `${++unnamed}`, value = part] = /^([^=[]*)=(.*)/s.exec(part) ?? [];
        return [key.trim(), value.trim()];
      }),
    );
    const errors = rejects
      .filter((key) => args.has(key))
      .map((key) => ` <span class="error">Unknown parameter ${key}</span>`);
    // A template that the wiki lacks is shown as its values, so that a test need not make it.
    const source = sources(name.trim()) ?? [...args.values()].join(' ');
    const filled = untilStable(
      source,
      /\{\{\{([^{}|]*)(?:\|([^{}]*))?\}\}\}/g,
      (whole, key, fallback) => args.get(key!) ?? fallback ?? hidden(whole!),
    );
    return expand(sources, filled, rejects) + errors.join('');
  });
}

export function render(store: WikiStore, text: string, rejects: string[]) {
  const known = new Map<string, string | undefined>();
  const sources = (name: string) => (known.has(name) ? known : known.set(name, sourceOf(store, name))).get(name);
  return expand(sources, text, rejects).replace(
    /\[(https?:\/\/[^\s\]]+) ?([^\]\n]*)\]|https?:\/\/[^\s<\]]+/g,
    (bare, url = bare, label = bare) => `<a href="${url}">${label}</a>`,
  );
}
