import type { WikiConfig } from '../config/wikis.ts';
import { type QueueConfig, USUAL_MAX_AGE } from '../jobs/feature.ts';

/** Reading a wiki. Its queue is worked by the pool `validate`. */
export function readService(wikiId: string): string {
  return `wiki-read:${wikiId}`;
}

/** Editing a wiki. Its queue is worked by the pool `edit`. */
export function editService(wikiId: string): string {
  return `wiki-edit:${wikiId}`;
}

/** A circuit breaker only: it spaces out tries of a password that was refused. */
export function loginService(wikiId: string): string {
  return `wiki-login:${wikiId}`;
}

export function limitsOf({ id, editGap }: WikiConfig): { read: QueueConfig; edit: QueueConfig } {
  return {
    read: { name: readService(id), pool: 'validate', interval: 0 },
    edit: { name: editService(id), pool: 'edit', interval: editGap, maxAge: USUAL_MAX_AGE },
  };
}
