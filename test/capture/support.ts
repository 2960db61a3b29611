import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CaptureRequest, CaptureResult } from '../../lib/capture/browser/types.ts';
import { captureFeature, capturePipeline } from '../../lib/capture/feature.ts';
import { readItem } from '../../lib/capture/items.ts';
import type { CallerRole } from '../../lib/capture-commands/catalog.ts';
import { HOUR } from '../../lib/core/time.ts';
import { answer } from '../../lib/irc/chat.ts';
import { run } from '../../lib/jobs/runner.ts';
import { testContext } from '../support/context.ts';

/** Nothing ever connects to it: the browser is a fake. */
export const SITE = 'http://127.0.0.1:9';

type Behaviour = (
  request: CaptureRequest,
) => Partial<CaptureResult> | undefined | Promise<Partial<CaptureResult> | undefined>;

export function fakeBrowser(behave: Behaviour = () => undefined) {
  const requests: CaptureRequest[] = [];
  return {
    requests,
    get paths() {
      return requests.map(({ url }) => url.replace(SITE, ''));
    },
    async capture(request: CaptureRequest): Promise<CaptureResult> {
      requests.push(request);
      const found = await behave(request);
      const files = { warc: join(request.folder, 'warc'), wacz: join(request.folder, 'wacz') };
      await Promise.all(Object.entries(files).map(([kind, path]) => writeFile(path, `${kind} of ${request.url}`)));
      return { status: 200, finalUrl: request.url, outlinks: [], requisites: [], files, ...found };
    },
    async close() {},
  };
}

export const idIn = (text = '') => /[\da-f]{8}-[\da-f-]{27}/.exec(text)?.[0] ?? `no id in "${text}"`;

export function world(settings: any = {}, backend: Parameters<typeof testContext>[1] = {}) {
  const context = testContext(settings, backend) as ReturnType<typeof testContext>;
  const say = async (line: string, role: CallerRole = 'operator', name = 'ada') =>
    (await answer(context, { name, role, audience: 'test/#c' }, line)).join('\n');
  return {
    context,
    say,
    queue: async (words: string) => idIn(await say(`!b ${SITE}${words}`)),
    item: async (id: string) => (await readItem(context.table, id))!,
    work: (browser = fakeBrowser(), { name = 'east', concurrency = 1, untilIdleFor = HOUR } = {}) =>
      run(context, [captureFeature(context), capturePipeline(context, { name, concurrency, browser })], {
        untilIdleFor,
      }),
  };
}
