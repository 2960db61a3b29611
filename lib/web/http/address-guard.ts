import type { LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { parse } from 'tldts';
import { unblockedLookup } from './name-lookup.ts';

export class BlockedAddressError extends Error {
  override readonly name = 'BlockedAddressError';
  constructor(host: string, address: string) {
    const subject = host === address ? `${address} is` : `${host} leads to ${address},`;
    super(`${subject} a private address that network.allow does not list`);
  }
}

// ipaddr.js calls forms such as ::7f00:1 unicast, though only this block is given out to the public.
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** One for the process, like the threads that it shares out. */
const systemLookup = unblockedLookup();

/** Reserved for examples and tests, so no network has anything to hide there. */
const RESERVED = /\.(?:example|test|invalid)$/;

/**
 * Public DNS knows nothing of these names, though they work for those who are on the right network. A country's
 * domain is public even if it has been retired.
 */
export function isPrivateName(hostname: string): boolean {
  const name = hostname.replace(/\.$/, '');
  if (ipaddr.isValid(name) || RESERVED.test(name) || /\.[a-z]{2}$/.test(name)) return false;
  return !name.includes('.') || /\.(?:onion|arpa)$/.test(name) || !parse(name).isIcann;
}

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

/** An address inside someone's network. Loopback says nothing of any network. */
function isHiddenAddress(text: string): boolean {
  return ipaddr.isValid(text) && !isPublicAddress(text) && ipaddr.process(text).range() !== 'loopback';
}

/** Whether a URL's host is, by its looks, one that the public cannot reach. */
export function isPrivateHost({ hostname }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  return host !== 'localhost' && (isPrivateName(host) || isHiddenAddress(host));
}

/** Decides which addresses a stranger's URL may reach: public ones, and the ranges that the operator allows. */
export class AddressGuard {
  private readonly allowed: [ipaddr.IPv4 | ipaddr.IPv6, number][];

  constructor(
    allow: readonly string[],
    private readonly resolve: LookupFunction = systemLookup,
  ) {
    this.allowed = allow.map((range) => ipaddr.parseCIDR(range));
  }

  permits(text: string): boolean {
    if (!ipaddr.isValid(text)) return false;
    const address = ipaddr.process(text);
    if (this.allowed.some((range) => range[0].kind() === address.kind() && address.match(range))) return true;
    return isPublicAddress(text);
  }

  /** Whether a name leads to a private address that we may reach and the public cannot. */
  async leadsToAllowedRange(host: string): Promise<boolean> {
    if (this.allowed.every(([start]) => start.range() === 'loopback')) return false;
    const found = await new Promise<string | LookupAddress[]>((resolve) => {
      this.resolve(host, { all: true }, (error, addresses) => resolve(error ? [] : addresses));
    });
    return [found].flat().some((each) => isHiddenAddress(typeof each === 'string' ? each : each.address));
  }

  /** For `net.connect`, which then connects to exactly what was checked. It does not call this for an IP address. */
  readonly lookup: LookupFunction = (host, options, callback) => {
    this.resolve(host, { ...options, all: true }, (error, found, family = 4) => {
      if (error) return callback(error, []);
      const all = typeof found === 'string' ? [{ address: found, family }] : found;
      const permitted = all.filter(({ address }) => this.permits(address));
      if (!permitted[0]) return callback(new BlockedAddressError(host, all[0]?.address ?? host), []);
      return options.all ? callback(null, permitted) : callback(null, permitted[0].address, permitted[0].family);
    });
  };
}
