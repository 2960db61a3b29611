import { behindOneHost, editsByDay } from '../citations/backlogs.ts';

// What waiting work costs, on a simulated clock. The first runs load the code that is loaded at
// first use, since the clock would take that for idleness.

for (let run = 0; run < 2; run++) await editsByDay(1, 2);
const table: Record<string, object> = {};
for (const links of [200, 20_000]) {
  const figures = Object.entries(await behindOneHost(links));
  table[`${links} links`] = Object.fromEntries(figures.map(([name, value]) => [name, Number(value.toPrecision(3))]));
}
console.table(table);
const { edits, checks } = await editsByDay(28, 48);
console.log(`Edits on each day, at a pace of 48: ${edits.join(' ')}. Checks: ${checks}.`);
