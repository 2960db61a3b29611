import { Cache } from '../../core/cache.ts';
import { digest } from '../../core/text.ts';
import { DAY, MINUTE } from '../../core/time.ts';
import { hostOf } from '../../core/url.ts';
import type { WebContext } from '../context.ts';
import type { Hosts } from '../hosts.ts';
import type { Block } from '../html/main-content.ts';
import { isHome, isSpecific, madeUpSibling, namesDocument, wallAt } from './address.ts';
import { messageIn } from './messages.ts';
import type { NetworkHealth } from './network-health.ts';
import { evidenceOf } from './page-signals.ts';
import { DISMAY } from './phrases.ts';
import { decide, withControls } from './rules.ts';
import { alike, type Likeness, likenessOf, type Sight } from './sight.ts';
import type { ControlSignal, Evidence, Signal } from './signals.ts';
import type { Cause, Judgement } from './verdict.ts';
import type { Visitor } from './visitor.ts';
import { fold, shareFound, wordsOf } from './words.ts';

/** What the host showed for an address whose right answer we know. */
interface Control {
  evidence: Evidence;
  judgement: Judgement;
  place: string;
  likeness: Likeness;
  /** The words of its title and of the top of its page. */
  headings: string[];
  /** The inner pages that it links to. */
  links: string[];
}

type Probe = 'sibling' | 'stray' | 'inner' | 'home' | 'host' | 'heading' | 'network';

const PROBES: Record<ControlSignal, Probe> = {
  'sibling-same': 'sibling',
  'sibling-differs': 'sibling',
  'sibling-404': 'sibling',
  'stray-same': 'stray',
  'inner-same': 'inner',
  'inner-differs': 'inner',
  'home-same': 'home',
  'home-spam': 'home',
  'home-parked': 'home',
  'host-serves': 'host',
  'site-heading': 'heading',
  'others-same': 'network',
  'others-differ': 'network',
};
/** A home page that gives one of these says nothing of whether the site works. */
const REFUSALS: ReadonlySet<Cause> = new Set(['challenge', 'blocked', 'rate-limit', 'legal', 'server-error']);
/** What the controls would find again for a page that the host is known to show in place of missing ones. */
const KNOWN_ERROR_PAGE: Partial<Record<Probe, Signal[]>> = {
  sibling: ['sibling-same'],
  stray: ['stray-same'],
  inner: ['inner-differs'],
};
const TOP_TEXT = 600;
const MAX_LINKS = 60;
const INNER_TRIES = 3;

const placeOf = (url: URL): string => hostOf(url) + url.pathname;
const has = (control: Control | undefined, signal: Signal): boolean =>
  control?.evidence.signals.includes(signal) ?? false;

function innerLinksOf({ final, content }: Sight): string[] {
  const links = (content?.document.parts ?? []).flatMap(({ tag, attributes: { href } }) => {
    const url = tag === 'a' && href ? URL.parse(href.replace(/#.*/s, ''), final.href) : undefined;
    return url?.origin === final.origin && !isHome(url) && !wallAt(url) && !namesDocument(url) ? [url] : [];
  });
  const specificFirst = links.toSorted((a, b) => Number(isSpecific(b)) - Number(isSpecific(a)));
  return [...new Set(specificFirst.map(({ href }) => href))].slice(0, MAX_LINKS);
}

function controlOf(sight: Sight): Control {
  const evidence = evidenceOf(sight);
  const { requested, final, content } = sight;
  return {
    evidence,
    judgement: decide(evidence),
    place: placeOf(final),
    likeness: likenessOf(sight),
    headings: wordsOf(`${content?.title} ${content?.document.text.slice(0, TOP_TEXT)}`),
    links: isHome(requested) ? innerLinksOf(sight) : [],
  };
}

/**
 * Compares a link with other addresses of its host. A made-up sibling is the negative control: it cannot exist. An inner
 * page that the home page links to is the positive one: it should.
 */
export class Controls {
  private readonly seen: Cache<Promise<Control | undefined>>;
  /** The last address at which each host served something real. */
  private readonly served: Cache<URL>;

  constructor(
    private readonly context: Pick<WebContext, 'clock' | 'random'>,
    private readonly hosts: Hosts,
    private readonly network: NetworkHealth,
  ) {
    this.seen = new Cache(context.clock, 10 * MINUTE);
    this.served = new Cache(context.clock, DAY);
  }

  noteServed(url: URL): void {
    this.served.set(url.origin, url);
  }

  hasServed(url: URL): boolean {
    return this.served.get(url.origin) !== undefined;
  }

  /** The evidence with what the controls found. */
  async complete(visitor: Visitor, sight: Sight, evidence: Evidence): Promise<Evidence> {
    const asked = new Map<Probe, Promise<Signal[]>>();
    let likeness: Likeness | undefined;
    const own = (): Likeness => (likeness ??= likenessOf(sight));
    const sign = (): string => digest(JSON.stringify([evidence.final ? placeOf(sight.final) : '', own()]));
    const probe = async (name: Probe): Promise<Signal[]> => {
      const known = KNOWN_ERROR_PAGE[name];
      if (!known || (await this.hosts.find(sight.requested, 'soft-404'))?.sign !== sign())
        return this.probe(name, visitor, sight, own());
      if (name === 'sibling') visitor.evidence.push('The host is known to give this answer for missing pages');
      return known;
    };
    const completed = await withControls(evidence, (signal) => {
      const finding = asked.get(PROBES[signal]) ?? probe(PROBES[signal]);
      asked.set(PROBES[signal], finding);
      return finding;
    });
    const isProved = Object.values(KNOWN_ERROR_PAGE).every(([signal]) => signal && completed.signals.includes(signal));
    if (isProved) await this.hosts.learn(sight.requested, 'soft-404', decide(completed).reason, sign());
    return completed;
  }

  /** Whether the host serves us its home page. File stores have none, so a page that one served before will do. */
  async hostServes(visitor: Visitor, url: URL): Promise<boolean> {
    const home = await this.home(visitor, url);
    if (home && home.evidence.status < 400 && !REFUSALS.has(home.judgement.cause)) return true;
    const known = this.served.get(url.origin);
    // It is asked for again, since the host may have turned on us since.
    if (!known || known.href === url.href || home?.judgement.cause === 'server-error') return false;
    return (await this.shared(visitor, known.href, known))?.judgement.verdict === 'alive';
  }

  private async probe(name: Probe, visitor: Visitor, sight: Sight, likeness: Likeness): Promise<Signal[]> {
    const { requested, final, page } = sight;
    const isRedirected = placeOf(final) !== placeOf(requested);
    const isSame = (control: Control | undefined): boolean =>
      control !== undefined &&
      ((isRedirected && control.place === placeOf(final) && !final.search) || alike(control.likeness, likeness));
    // A 404 is the word of the host that the redirects ended at.
    const host = page.status === 404 ? final : requested;
    const when = (holds: boolean, signal: Signal): Signal[] => (holds ? [signal] : []);
    switch (name) {
      case 'sibling': {
        const sibling = await this.madeUp(visitor, host);
        if (!sibling) return [];
        visitor.evidence.push(`A made-up address on the host gets ${isSame(sibling) ? 'the same' : 'another'} answer`);
        return [isSame(sibling) ? 'sibling-same' : 'sibling-differs', ...when(has(sibling, '404'), 'sibling-404')];
      }
      case 'stray':
        return when(isSame(await this.madeUp(visitor, new URL(host.origin))), 'stray-same');
      case 'inner':
        return this.probeInner(visitor, host, isSame);
      case 'home': {
        const home = await this.home(visitor, host);
        return [
          ...when(isSame(home), 'home-same'),
          ...when(has(home, 'spam'), 'home-spam'),
          ...when(home?.judgement.cause === 'parked', 'home-parked'),
          ...(page.status === 404 ? when(await this.hostServes(visitor, host), 'host-serves') : []),
        ];
      }
      case 'host':
        return when(await this.hostServes(visitor, host), 'host-serves');
      case 'heading': {
        const blocks = sight.content?.blocks ?? [];
        const isMessage = ({ text }: Block): boolean => DISMAY.test(fold(text)) || messageIn(text) !== undefined;
        const above = blocks.slice(0, Math.max(0, blocks.findIndex(isMessage)));
        if (above.length === 0) return ['site-heading'];
        const { headings = [] } = (await this.home(visitor, host)) ?? {};
        // A lone word is part of a menu or a logo.
        const own = above.filter(({ text, level }) => level > 0 || wordsOf(text).length > 1);
        return when(
          own.every(({ text }) => shareFound(wordsOf(text), headings) === 1),
          'site-heading',
        );
      }
      case 'network':
        return this.network.compare(sight, visitor);
    }
  }

  /** It is never taken from an earlier check, since a quota may have run out since. */
  private async probeInner(visitor: Visitor, url: URL, isSame: (control: Control) => boolean): Promise<Signal[]> {
    const section = `${url.origin}/${url.pathname.split('/')[1]}`;
    const links = ((await this.home(visitor, url))?.links ?? []).filter((link) => link !== url.href);
    // A wall may stand before the articles only, so the page should be as like the link as can be.
    const nearFirst = links.toSorted((a, b) => Number(b.startsWith(section)) - Number(a.startsWith(section)));
    for (const link of nearFirst.slice(0, INNER_TRIES)) {
      const inner = await this.ask(visitor, new URL(link));
      if (!inner || (!isSame(inner) && inner.judgement.verdict !== 'alive')) continue;
      visitor.evidence.push(`A page that the home page links to gets ${isSame(inner) ? 'the same' : 'another'} answer`);
      return [isSame(inner) ? 'inner-same' : 'inner-differs'];
    }
    return [];
  }

  private home(visitor: Visitor, url: URL): Promise<Control | undefined> {
    return this.shared(visitor, url.origin, new URL(url.origin));
  }

  /** Addresses of one shape share one sibling. */
  private madeUp(visitor: Visitor, url: URL): Promise<Control | undefined> {
    const shape = madeUpSibling(url, () => 0).href.replace(/\d/g, '0');
    return this.shared(visitor, `${url.origin} ${shape}`, madeUpSibling(url, this.context.random));
  }

  private async shared(visitor: Visitor, key: string, url: URL): Promise<Control | undefined> {
    const control = await this.seen.share(key, () => this.ask(visitor, url));
    if (!control) this.seen.delete(key);
    return control;
  }

  private async ask(visitor: Visitor, url: URL): Promise<Control | undefined> {
    const sight = await visitor.tryLook(url);
    return sight && controlOf(sight);
  }
}
