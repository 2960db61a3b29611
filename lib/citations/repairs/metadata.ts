import type { Evidence } from './evidence.ts';
import type { Proposal, Repair } from './repair.ts';

/** Adds the title, author, date or site that a citation lacks. */
export const completeMetadata: Repair = {
  task: 'metadata',
  verdicts: ['alive', 'dead'],
  statuses: ['unarchived'],
  propose: (citation) => (citation.cited.lacksMetadata ? describe(citation, 'add-metadata') : undefined),
};

/** Turns a footnote that is only an address into a citation. */
export const convertBare: Repair = {
  ...completeMetadata,
  task: 'convert-bare',
  propose: (citation) => (citation.cited.bare ? describe(citation, 'convert-bare') : undefined),
};

async function describe(citation: Evidence, type: 'add-metadata' | 'convert-bare'): Promise<Proposal | undefined> {
  const found = await citation.metadata();
  return found && { [found.isConfirmed ? 'operation' : 'afterSnapshot']: { type, metadata: found.metadata } };
}
