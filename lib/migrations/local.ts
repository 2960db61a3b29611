import type { SqliteTable } from '../storage/local/sqlite-table.ts';
import { isUsable, type MigrationStore, migrate, readFormat } from './migrate.ts';

/** A process of format 1 that is still running never reads the format again. Whatever it writes of a job is refused. */
const FENCE = (['INSERT', 'UPDATE'] as const).map(
  (write) => `CREATE TRIGGER IF NOT EXISTS refuse_format_1_${write} BEFORE ${write} ON rows
    WHEN new.pk GLOB 'budget#*' OR new.ipk GLOB '*#undefined' OR (new.pk GLOB 'job#*' AND instr(new.data, '"lane":'))
    BEGIN SELECT RAISE(ABORT, 'A newer Citekeeper has upgraded this store. Stop this process, and start that one'); END;`,
);

/** Opens a data folder's table in today's format. */
export async function upgradeLocalStore(store: MigrationStore & { table: SqliteTable }, where: string): Promise<void> {
  const { table, reporter } = store;
  if (isUsable(await readFormat(table, where))) return;
  reporter.info(
    `${where} is being upgraded to this release's format. If that is interrupted, the next command goes on.`,
  );
  table.execute(FENCE.join('\n'));
  // Rewriting the file lets it give space back from now on.
  table.execute('VACUUM');
  await migrate(store);
}
