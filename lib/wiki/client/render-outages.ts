import { codeOf, messageOf, RetryLater } from '../../core/errors.ts';
import { editService } from '../limits.ts';
import type { Api } from './api.ts';
import { WikiUnavailableError } from './outages.ts';
import { renderPage } from './rendering.ts';
import type { Params, Reply } from './replies.ts';

/** Tells a wiki that renders nothing from one that fails on one text. Only the former holds up all edits. */

const SWITCHED_OFF = ['moduledisabled', 'badvalue', 'unknown_action'];

/** Has the wiki render one word, and gives what is wrong if it cannot. */
export async function renderTrouble(api: Api, id: string): Promise<WikiUnavailableError | undefined> {
  try {
    await renderPage(api.read, 'Sample', 'Sample');
    return undefined;
  } catch (error) {
    if (error instanceof RetryLater) throw error;
    const meanwhile = 'No edit is shown or saved until then, and links are still checked.';
    if (SWITCHED_OFF.includes(codeOf(error) ?? '')) {
      return new WikiUnavailableError(
        `The wiki "${id}" has action=parse switched off, and each change must be rendered first. Have its host enable that module in $wgAPIModules. ${meanwhile}`,
        { account: true },
      );
    }
    return new WikiUnavailableError(
      `The wiki "${id}" fails on action=parse, and each change must be rendered first. ${messageOf(error)}. If it lasts, have its host look at the error log and the firewall. ${meanwhile}`,
    );
  }
}

/** Sends an `action=parse` request. If the wiki renders nothing at all, its edits are paused. */
export async function askToRender(api: Api, id: string, params: Params): Promise<Reply> {
  try {
    return await api.read(params);
  } catch (error) {
    const trouble = error instanceof RetryLater ? undefined : await renderTrouble(api, id);
    throw trouble ? await api.outages.open(editService(id), trouble) : error;
  }
}
