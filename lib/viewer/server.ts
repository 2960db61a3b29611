import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Context } from '../context.ts';
import { codeOf, messageOf, UsageError } from '../core/errors.ts';
import { createViewer } from './app.ts';

export interface RunningViewer {
  url: string;
  close(): Promise<void>;
}

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

/** Listens on 127.0.0.1 alone. Others reach it only through a proxy whose address is `viewer.url`. */
export async function startViewer(context: Context, port: number): Promise<RunningViewer> {
  const { viewer } = context.config;
  const names = new Set([...LOOPBACK_NAMES, ...(viewer.url ? [new URL(viewer.url).hostname] : [])]);
  const app = createViewer(context, { isPublic: viewer.public || names.size > LOOPBACK_NAMES.length });
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    // Any web page can point a name of its own at 127.0.0.1, and would then be allowed to read the answers.
    if (names.has((request.headers.host ?? '').toLowerCase().replace(/:\d+$/, '')))
      return void answer(request, response);
    response.writeHead(403, { 'content-type': 'text/plain' });
    response.end('The viewer does not answer to this name. Use 127.0.0.1, or set viewer.url.\n');
  });
  // The first page takes several times as long as later ones, so no visitor is left to ask for it.
  await app.request('/');
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const cause =
      codeOf(error) === 'EADDRINUSE'
        ? 'is taken, perhaps by a "watch" that serves the viewer already'
        : `cannot be used (${messageOf(error)})`;
    throw new UsageError(`Port ${port} ${cause}. Choose another with viewer.port or "serve --port".`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** For `watch`, whose work matters more than its viewer: a port that is taken is only a warning. */
export async function serveBeside(context: Context): Promise<RunningViewer | undefined> {
  const { config, reporter } = context;
  if (!config.viewer.withWatch) return undefined;
  try {
    const viewer = await startViewer(context, config.viewer.port);
    reporter.info(`The viewer is at ${viewer.url}`);
    return viewer;
  } catch (error) {
    reporter.warn(`Going on without the viewer. ${messageOf(error)}`);
    return undefined;
  }
}
