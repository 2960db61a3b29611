import { parseHost } from '../../config/hosts.ts';
import { UsageError } from '../../core/errors.ts';
import { isoDay, isoSecond } from '../../core/time.ts';
import { HOST_FLAGS, type HostFlag, type HostFlagEntry } from '../../web/hosts.ts';
import type { Run } from '../action.ts';
import { print, printJson, say } from '../output.ts';
import { withContext } from '../session.ts';

interface HostsOptions {
  set?: string[];
  unset?: string[];
  forget?: boolean;
  limit: number;
}

function habitNamed(name: string): HostFlag {
  const habit = HOST_FLAGS.find((known) => known === name.toLowerCase());
  if (!habit) throw new UsageError(`"${name}" is not a habit. The habits are ${HOST_FLAGS.join(', ')}.`);
  return habit;
}

function show({ sign: _, until, ...entry }: HostFlagEntry, json = false): void {
  const { host, habit, holds, reason } = entry;
  if (json) printJson({ ...entry, until: until && isoSecond(until) });
  else print(`${host}  ${holds ? '' : 'not '}${habit}  ${reason}${until ? ` (until ${isoDay(until)})` : ''}`);
}

export const hosts: Run<HostsOptions> = async ([named], options) => {
  const { set = [], unset = [], forget, limit } = options;
  const overrides = [...set, ...unset].map((name, at) => ({ habit: habitNamed(name), holds: at < set.length }));
  const host = named && parseHost(named);
  if (named && !host) throw new UsageError(`"${named}" is not a host such as example.org.`);
  if (!host && (forget || overrides.length > 0)) throw new UsageError('Name the host to change, such as example.org.');

  await withContext(options, { store: overrides.length > 0 ? 'kept' : 'any' }, async (context) => {
    const known = context.hosts;
    if (host && forget) await known.forget(host);
    if (host) for (const { habit, holds } of overrides) await known.override(host, habit, holds);
    const habits = host ? await known.of(host) : await known.list(limit + 1);
    for (const habit of habits.slice(0, limit)) show(habit, options.json);
    if (habits.length === 0) say(host ? `Nothing is known about ${host}.` : 'No problem sites are known yet.');
    if (habits.length > limit) say('There are more. Raise --limit to see them.');
    if (habits.some(({ habit, source }) => source === 'config' && overrides.some((change) => change.habit === habit))) {
      say('The configuration also sets this habit, and it wins. Change "hosts:" there.');
    }
  });
  return 0;
};
