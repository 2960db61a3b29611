import type { JobContext } from '../jobs/context.ts';
import type { Hosts } from './hosts.ts';
import type { Http } from './http/client.ts';

/** What code that makes requests needs. */
export interface WebContext extends JobContext {
  http: Http;
  hosts: Hosts;
}
