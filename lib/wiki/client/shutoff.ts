import type { Wiki } from '../wiki.ts';

export function shutoffTitle(wiki: Wiki): string {
  return wiki.config.shutoffPage ?? `User:${wiki.botName}/Shutoff`;
}

/** Why the bot must not edit, if its shut-off page says anything but "run". */
export async function shutoffReason(wiki: Wiki): Promise<string | undefined> {
  const title = shutoffTitle(wiki);
  const [page] = await wiki.pagesByTitle([title]);
  if (/^(run|true)?$/i.test(page?.text.trim() ?? '')) return undefined;
  return `Editing of the wiki "${wiki.id}" is shut off by its page ${title}. Blank that page, or make it say "run", to go on.`;
}
