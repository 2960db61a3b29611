import { runBot } from '../../irc/bot.ts';
import { stopSignal, withContext } from '../session.ts';
import type { Run } from '../usage/action.ts';

export const irc: Run<object> = (_, options) =>
  withContext(options, { store: 'kept', verify: true }, async (context) => {
    await runBot(context, stopSignal());
    return 0 as const;
  });
