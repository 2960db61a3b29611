import { type PauseScope, pausable, resumable } from '../../app/pause.ts';
import type { Run } from '../action.ts';
import { print, printJson } from '../output.ts';
import { withContext } from '../session.ts';

export const pause: Run<PauseScope> = (_, options) =>
  withContext(options, { store: 'kept' }, async ({ config, breakers }) => {
    const paused = pausable(config, options);
    for (const name of paused) {
      // An earlier stop keeps its reason, which may be a warning that the operator has not seen yet.
      if (!(await breakers.state(name)).stopped)
        await breakers.stop(name, 'The operator paused it until "citekeeper resume"');
    }
    const wikis = options.wiki ?? 'every wiki';
    const what = options.edits ? `editing on ${wikis}` : `${wikis}${options.wiki ? '' : ' and the Wayback Machine'}`;
    if (options.json) printJson({ paused });
    else print(`Paused ${what}. Work waits for "citekeeper resume".`);
    return 0 as const;
  });

export const resume: Run<{ wiki?: string }> = (_, options) =>
  withContext(options, { store: 'kept' }, async ({ config, breakers, throttle }) => {
    let lifted = 0;
    for (const name of resumable(config, options)) {
      const state = await breakers.state(name);
      if (!(await throttle.resume(name))) continue;
      lifted++;
      const reason = state.stopped?.reason ?? state.reason;
      if (options.json) printJson({ resumed: name, reason });
      else print(`Resumed ${name} (${reason})`);
    }
    if (lifted === 0 && !options.json) print('Nothing was paused.');
    return 0 as const;
  });
