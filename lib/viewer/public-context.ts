import { createContext } from '../app/context.ts';
import type { Context } from '../context.ts';
import { redactorFor } from '../reports/redaction.ts';
import type { Key, Range, Table } from '../storage/table.ts';

/** Rows lose what is private as they are read, so that no page can forget to leave it out. */
export function publicContext(context: Context): Context {
  const { table: store, config } = context;
  const redact = redactorFor(config);
  const refuse = (): never => {
    throw new Error('The viewer only looks rows up');
  };
  const table: Table = {
    get: async <Data>(key: Key<Data>) => redact(await store.get<Data>(key)),
    query: async <Data>(pk: string, range: Range) => redact(await store.query<Data>(pk, range)),
    queryIndex: (pk, range) => store.queryIndex(pk, range),
    put: refuse,
    delete: refuse,
    scan: refuse,
  };
  return createContext({ ...context, table });
}
