import { expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../lib/core/time.ts';
import { Rows } from '../../lib/storage/schema.ts';
import { type CursorState, FeedCursor } from '../../lib/wiki/changes/feed-cursor.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock, START } from '../support/simulated-clock.ts';

function open() {
  const clock = new SimulatedClock();
  const context = testContext({}, { clock });
  const cursor = new FeedCursor<CursorState<string[]>, string>(context, {
    key: Rows.postsCursor('test', 'comments'),
    subject: 'comments',
    alarmAfter: HOUR,
    startingAt: (from) => ({ from, seen: [] }),
    pack: (ids) => ids,
    unpack: (seen) => seen,
  });
  const fail = () => cursor.fail('Down', (stored = cursor.firstRun(clock.now())) => stored);
  return { clock, cursor, fail, alarms: context.reporter.alarms };
}

it('remembers only the entries in the overlap, and still finds a late one there', () => {
  const { cursor } = open();
  const [old, late, newest] = [30, 5, 0].map((age) => ({ id: `${age}`, time: START - age * MINUTE }));
  const state = cursor.advanced(cursor.firstRun(START), [old!, newest!], START);
  expect(state).toMatchObject({ from: START - 10 * MINUTE, seen: ['0'] });
  expect(cursor.unseen(state, [late!, newest!])).toEqual([late]);
});

it('goes back to where it stood before a leap, or a week if it does not know', () => {
  const { cursor } = open();
  const leapt = cursor.advanced({ from: START, seen: [] }, [], START + 365 * DAY);
  expect(cursor.rewound(leapt, START + 30 * DAY).from).toBe(START);
  expect(cursor.rewound({ from: leapt.from, seen: [] }, START).from).toBe(START - 7 * DAY);
});

it('keeps its place through a failure, and raises an alarm every six hours', async () => {
  const { clock, cursor, fail, alarms } = open();
  const told = [];
  for (let hour = 0; hour < 8; hour++, clock.advance(HOUR)) told.push(await fail());
  expect([told.indexOf(true), alarms.length, (await cursor.load())?.from]).toEqual([1, 2, START - HOUR]);
});

it('is not silenced by an alarm that was raised a year ahead', async () => {
  const { clock, fail, alarms } = open();
  for (const step of [0, 365 * DAY, HOUR - 365 * DAY]) {
    clock.advance(step);
    await fail();
  }
  expect(alarms).toHaveLength(2);
});
