import type { Context } from '../jobs/context.ts';
import { isPrivateHost } from '../web/address-guard.ts';

/** Parameters that carry a password or a key, and those of signed addresses. */
const SECRET =
  /^(?:.*pass(?:wo?r?d|code|phrase)|pwd|(?:client[-_]?|api[-_]?)?secret|api[-_]?key|(?:access|auth|refresh|private)[-_]?token|x-(?:amz|goog)-(?:signature|credential|security-token))$/i;

/**
 * Why a link must never reach a public archive, if there is a reason. A look-up is logged there, so it counts as much
 * as a capture.
 */
export async function secrecyOf({ http }: Pick<Context, 'http'>, link: string): Promise<string | undefined> {
  const url = URL.parse(link);
  if (!url) return undefined;
  if (url.username || url.password || [...url.searchParams].some(([name, value]) => value && SECRET.test(name)))
    return 'The link holds a login or a key, so it is not sent to a public archive';
  const isPrivate = isPrivateHost(url) || (await http.guard.leadsToAllowedRange(url.hostname));
  return isPrivate ? 'The link is on a private network, so it is not sent to a public archive' : undefined;
}
