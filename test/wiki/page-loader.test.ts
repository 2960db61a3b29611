import { expect, it, vi } from 'vitest';
import { pageLoader } from '../../lib/wiki/client/pages.ts';

it('reads the pages asked for during a request together, and afresh, in the next', async () => {
  const requests: { ids: number[]; answer(): void }[] = [];
  const loader = pageLoader(async ({ pageids }) => {
    const ids = pageids as number[];
    const revisions = [{ revid: 1, slots: { main: { content: `Request ${requests.length + 1}` } } }];
    await new Promise<void>((answer) => requests.push({ ids, answer }));
    return { curtimestamp: '2027-01-02T00:00:00Z', query: { pages: ids.map((pageid) => ({ pageid, revisions })) } };
  });
  const loads = [loader.load(1)];
  await vi.waitFor(() => expect(requests).toHaveLength(1));
  for (const id of [1, 2, 2]) {
    loads.push(loader.load(id));
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  expect(requests).toHaveLength(1);
  requests[0]!.answer();
  await vi.waitFor(() => expect(requests.map(({ ids }) => ids)).toEqual([[1], [1, 2]]));
  requests[1]!.answer();
  expect((await Promise.all(loads)).map((page) => page?.text)).toEqual([1, 2, 2, 2].map((n) => `Request ${n}`));
});
