/** Ids that mostly follow one another, as short text: for each run, the distance from the last and its length. */
export function packIds(ids: Iterable<number>): string {
  const runs: [gap: number, length: number][] = [];
  let last = 0;
  for (const id of [...new Set(ids)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run && id === last + 1) run[1]++;
    else runs.push([id - last, 1]);
    last = id;
  }
  return runs.map(([gap, length]) => (length > 1 ? `${gap}+${length}` : gap)).join(' ');
}

export function unpackIds(packed: string): Set<number> {
  const ids = new Set<number>();
  let last = 0;
  for (const run of packed.split(' ').filter(Boolean)) {
    const [gap = 0, length = 1] = run.split('+').map(Number);
    for (let step = 0; step < length; step++) ids.add(last + gap + step);
    last += gap + length - 1;
  }
  return ids;
}
