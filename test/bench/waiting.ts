import { behindOneHost, editsByDay } from '../citations/backlogs.ts';

// What waiting work costs, on a simulated clock. The first run only loads the code.

await behindOneHost(5);
const table: Record<string, object> = {};
for (const links of [200, 20_000]) {
  const figures = Object.entries(await behindOneHost(links));
  table[`${links} links`] = Object.fromEntries(figures.map(([name, value]) => [name, Number(value.toPrecision(3))]));
}
console.table(table);
const { edits, checks } = await editsByDay(28, 48);
console.log(`Edits on each day, at a pace of 48: ${edits.join(' ')}. Checks: ${checks}.`);
