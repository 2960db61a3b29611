import Database from 'better-sqlite3';
import { codeOf, messageOf, StoreDamagedError, StoreFullError } from '../../core/errors.ts';
import { LAST } from '../rows.ts';
import type { Expected, IndexEntry, Key, NewRow, Range, Row, Table } from '../table.ts';
import { newVersion, serialize } from '../table.ts';
import { GroupCommit } from './group-commit.ts';

/** Rows are read as arrays, which the driver builds much faster than objects. */
type Stored = [version: string, data: string, ipk: string | null, isk: string | null, expires: number | null];
type KeyedStored = [...Stored, pk: string, sk: string];

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS rows (
    pk TEXT NOT NULL, sk TEXT NOT NULL, version TEXT NOT NULL, data TEXT NOT NULL,
    ipk TEXT, isk TEXT, expires INTEGER, UNIQUE (pk, sk));
  CREATE INDEX IF NOT EXISTS rows_index ON rows (ipk, isk, pk, sk) WHERE ipk IS NOT NULL;
  CREATE INDEX IF NOT EXISTS rows_expiry ON rows (expires) WHERE expires IS NOT NULL;`;

/** After a burst, the write-ahead log shrinks to this many bytes. */
const WAL_KEPT = 4 * 1024 * 1024;
/** Free pages that are left for new rows: a megabyte. */
const SPARE_PAGES = 256;
const REMOVED_AT_ONCE = 20_000;

const COLUMNS = 'version, data, ipk, isk, expires';
const INSERT = `INSERT INTO rows (${COLUMNS}, pk, sk) VALUES (?, ?, ?, ?, ?, ?, ?)`;
const PUT = `${INSERT} ON CONFLICT DO UPDATE SET (${COLUMNS}) = (${COLUMNS.replace(/\w+/g, 'excluded.$&')})`;
const CREATE = `${INSERT} ON CONFLICT DO NOTHING`;
const REPLACE = `UPDATE rows SET (${COLUMNS}) = (?, ?, ?, ?, ?) WHERE pk = ? AND sk = ? AND version = ?`;
const GET = `SELECT ${COLUMNS} FROM rows WHERE pk = ? AND sk = ?`;
const SCAN = `SELECT ${COLUMNS}, pk, sk FROM rows WHERE (pk, sk) > (?, ?) ORDER BY pk, sk LIMIT 1000`;
const FIND_BROKEN = 'SELECT 1 FROM rows WHERE NOT json_valid(data) LIMIT 1';
const QUERY = bothWays(`SELECT ${COLUMNS}, pk, sk FROM rows WHERE pk = ? AND sk BETWEEN ? AND ? ORDER BY sk`);
const QUERY_INDEX = bothWays('SELECT pk, sk, isk FROM rows WHERE ipk = ? AND isk BETWEEN ? AND ? ORDER BY isk');

type BothWays = Record<'ascending' | 'descending', string>;

function bothWays(select: string): BothWays {
  // `+?` keeps SQLite from planning the statement again for each limit.
  return { ascending: `${select} LIMIT +?`, descending: `${select} DESC LIMIT +?` };
}

function toRow<Data>({ pk, sk }: Key, [version, data, ipk, isk, expires]: Stored | KeyedStored): Row<Data> {
  const row: Row<Data> = { pk, sk, version, data: JSON.parse(data) };
  if (ipk !== null && isk !== null) row.index = { pk: ipk, sk: isk };
  if (expires !== null) row.expiresAt = expires;
  return row;
}

const keyedRow = <Data>(stored: KeyedStored): Row<Data> => toRow({ pk: stored[5], sk: stored[6] }, stored);

export function damagedDatabase(file: string, cause: string): StoreDamagedError {
  return new StoreDamagedError(
    `The database ${file} is damaged: ${cause}. Stop Citekeeper, move that file and its -wal and -shm files away, and restore your last export with "citekeeper import FOLDER". With no export, see "A damaged database" in docs/operations.md.`,
  );
}

export class SqliteTable implements Table {
  private readonly database: Database.Database;
  private readonly commits: GroupCommit;
  private readonly statements = new Map<string, Database.Statement>();
  /** Once damage is met, every call throws it, so a caller that takes it for a passing failure cannot carry on. */
  private damage: StoreDamagedError | undefined;

  /** `:memory:` gives a table that stores nothing. */
  constructor(private readonly file: string) {
    this.database = new Database(file, { timeout: 30_000 });
    try {
      // It takes effect in a new file, or at the next VACUUM.
      this.database.pragma('auto_vacuum = INCREMENTAL');
      // With a write-ahead log, NORMAL loses nothing when a process dies, and several processes can share the file.
      this.database.pragma('journal_mode = WAL');
      this.database.pragma('synchronous = NORMAL');
      this.database.pragma('wal_autocheckpoint = 8000');
      this.database.pragma(`journal_size_limit = ${WAL_KEPT}`);
      this.database.exec(SCHEMA);
    } catch (error) {
      this.database.close();
      this.explain(error);
    }
    this.commits = new GroupCommit(this.database);
  }

  async get<Data>(key: Key): Promise<Row<Data> | undefined> {
    return this.read(() => {
      const stored = this.sql<Stored>(GET).get(key.pk, key.sk);
      return stored && toRow<Data>(key, stored);
    });
  }

  async put<Data>(row: NewRow<Data>, expected?: Expected): Promise<Row<Data> | undefined> {
    const version = newVersion();
    const { pk, sk, index, expiresAt } = row;
    const values = [version, serialize(row), index?.pk ?? null, index?.sk ?? null, expiresAt ?? null, pk, sk];
    const written = await (typeof expected === 'string'
      ? this.write(REPLACE, [...values, expected])
      : this.write(expected === null ? CREATE : PUT, values));
    return written ? { ...row, version } : undefined;
  }

  async delete(key: Key, expectedVersion?: string): Promise<boolean> {
    const sql = 'DELETE FROM rows WHERE pk = ? AND sk = ? AND version = coalesce(?, version)';
    return (await this.write(sql, [key.pk, key.sk, expectedVersion ?? null])) || expectedVersion === undefined;
  }

  async query<Data>(pk: string, range: Range): Promise<Row<Data>[]> {
    return this.read(() => this.select<KeyedStored>(QUERY, pk, range).map(keyedRow<Data>));
  }

  async queryIndex(ipk: string, range: Range): Promise<IndexEntry[]> {
    const found = this.read(() => this.select<[string, string, string]>(QUERY_INDEX, ipk, range));
    return found.map(([pk, sk, isk]) => ({
      index: { pk: ipk, sk: isk },
      row: { pk, sk },
    }));
  }

  async *scan(after: Key = { pk: '', sk: '' }): AsyncIterable<Row<unknown>> {
    for (let last: Key | undefined = after; last; ) {
      const { pk, sk }: Key = last;
      const page: Row<unknown>[] = this.read(() => this.sql<KeyedStored>(SCAN).all(pk, sk).map(keyedRow));
      last = page.at(-1);
      yield* page;
    }
  }

  /** Reads the whole file, and throws if any of it is damaged. */
  verify(): void {
    if (this.read(() => this.database.pragma('integrity_check(1)', { simple: true })) !== 'ok') {
      throw this.damaged('it fails its integrity check');
    }
    // SQLite keeps no checksums, so it sees nothing wrong with a blanked stretch of a long value.
    if (this.read(() => this.sql(FIND_BROKEN).get())) throw this.damaged('a record cannot be read');
  }

  /** What DynamoDB's time to live does by itself. The space goes back to the disk. */
  async removeExpired(now: number): Promise<void> {
    const sql = 'DELETE FROM rows WHERE rowid IN (SELECT rowid FROM rows WHERE expires < ? LIMIT ?)';
    while (await this.write(sql, [now, REMOVED_AT_ONCE]));
    const spare = Number(this.database.pragma('freelist_count', { simple: true })) - SPARE_PAGES;
    if (spare > 0)
      await this.commits
        .add(() => this.database.pragma(`incremental_vacuum(${spare})`))
        .catch((error) => this.explain(error));
  }

  /** For migrations. */
  execute(sql: string): void {
    this.commits.flush();
    this.read(() => this.database.exec(sql));
  }

  close(): void {
    this.commits.flush();
    this.database.close();
  }

  private select<Found>(sql: BothWays, pk: string, { from = '', to = LAST, descending, limit }: Range): Found[] {
    return this.sql<Found>(descending ? sql.descending : sql.ascending).all(pk, from, to, limit);
  }

  private read<Result>(work: () => Result): Result {
    if (this.damage) throw this.damage;
    try {
      return work();
    } catch (error) {
      if (error instanceof SyntaxError) throw this.damaged('a record cannot be read');
      return this.explain(error);
    }
  }

  private write(sql: string, values: unknown[]): Promise<boolean> {
    if (this.damage) return Promise.reject(this.damage);
    return this.commits.add(() => this.sql(sql).run(...values).changes > 0).catch((error) => this.explain(error));
  }

  private damaged(cause: string): StoreDamagedError {
    this.damage ??= damagedDatabase(this.file, cause);
    return this.damage;
  }

  private explain(error: unknown): never {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')) throw this.damaged(messageOf(error));
    if (!/^SQLITE_(FULL|IOERR_(WRITE|SHMSIZE))$/.test(codeOf(error) ?? '')) throw error;
    throw new StoreFullError(`The disk that holds ${this.file} is full. Free some space and start again.`);
  }

  private sql<Found>(text: string): Database.Statement<unknown[], Found> {
    let statement = this.statements.get(text);
    if (!statement) {
      statement = this.database.prepare(text);
      this.statements.set(text, statement.reader ? statement.raw() : statement);
    }
    return statement as Database.Statement<unknown[], Found>;
  }
}
