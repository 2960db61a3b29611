import { once } from 'node:events';
import { UsageError } from '../../core/errors.ts';
import { startViewer } from '../../viewer/server.ts';
import type { Run } from '../action.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';

export const serve: Run<{ port?: number }> = async (_args, options) => {
  if ((options.port ?? 0) > 65_535) throw new UsageError('--port must be at most 65535.');
  return withContext(options, { store: 'kept', verify: true }, async (context): Promise<0> => {
    const viewer = await startViewer(context, options.port ?? context.config.viewer.port);
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    say('The viewer runs until Ctrl+C.');
    if (options.json) printJson({ url: viewer.url });
    else print(viewer.url);
    await stopped;
    await viewer.close();
    return 0;
  });
};
