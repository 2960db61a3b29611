import { unescape as decodePercents } from 'node:querystring';
import { parseLink } from '../core/url.ts';
import type { WebContext } from '../web/context.ts';
import { isPrivateHost } from '../web/http/address-guard.ts';

/** Parameters that carry a password or a key, and those of signed addresses. */
const SECRET_PARAMETER =
  /[?&;[](?:[\w.-]*pass(?:wo?r?d|code|phrase)|pass|pwd?|[\w-]*secret|api[-_]?key|(?:[a-z]+[-_]?)?(?<!page|next|continuation)token|awsaccesskeyid|signature|x-(?:amz|goog)-\w+|sv=[^#]*&sig)\]?=[^&#]/i;
/** Also in an address that the link carries. */
const LOGIN = /\/\/[^/?#\s]*@/;

/**
 * Why a link must never reach a public archive, if there is a reason. A look-up is logged there, so it counts as much
 * as a snapshot.
 */
export async function secrecyOf({ http }: Pick<WebContext, 'http'>, link: string): Promise<string | undefined> {
  const url = parseLink(link);
  if (!url) return undefined;
  const plain = decodePercents(url.href);
  if (url.username || url.password || LOGIN.test(plain) || SECRET_PARAMETER.test(plain))
    return 'The link holds a login or a key, so it is not sent to a public archive';
  const isPrivate = isPrivateHost(url) || (await http.guard.leadsToAllowedRange(url.hostname));
  return isPrivate ? 'The link is on a private network, so it is not sent to a public archive' : undefined;
}
