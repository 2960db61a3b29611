import { expect, it } from 'vitest';
import { createContext } from '../../lib/app/context.ts';
import { MINUTE } from '../../lib/core/time.ts';
import { updateLogs } from '../../lib/reports/roll-up.ts';
import { createViewer } from '../../lib/viewer/app.ts';
import { memoryBlobs, watched } from '../reports/stores.ts';
import { testContext } from '../support/context.ts';
import { stockItem, stockLink, stockLists, TOUR, urlOf, WIKIS } from './stock.ts';

it('neither scans nor writes, and reads no more from a store of twice the size', async () => {
  const context = testContext({ wikis: WIKIS }, { blobs: memoryBlobs() });
  await stockItem(context, 'Atlas');
  await stockLink(context, 0);
  const methods = new Set<string>();
  let stocked = 1;

  /** Rows read for each page, once there are this many links. Every list is longer than a page shows. */
  async function rowsRead(links: number) {
    for (; stocked < links; stocked++) {
      await stockLink(context, stocked, urlOf(stocked, 2));
      if (stocked % 4 === 0) await stockLists(context, stocked, 'Old harbour');
    }
    await updateLogs(context);
    context.clock.advance(MINUTE);
    const rows: Record<string, number> = {};
    for (const path of [...TOUR, '/feed/test.atom']) {
      rows[path] = 0;
      const count = async (method: string, args: any[]) => {
        methods.add(method);
        rows[path]! += [await (context.table as any)[method](...args)].flat().length;
      };
      const table = watched(context.table, count);
      const response = await createViewer(createContext({ ...context, table }), { isPublic: false }).request(path);
      expect([path, response.status]).toEqual([path, 200]);
    }
    return rows;
  }

  const [small, large] = [await rowsRead(2200), await rowsRead(4400)];
  expect(methods).toEqual(new Set(['get', 'query', 'queryIndex']));
  for (const [path, rows] of Object.entries(large)) expect(rows, path).toBeLessThanOrEqual(small[path]! * 1.05 + 2);
});
