import { Cache } from '../../core/cache.ts';
import { codeOf, RetryLater } from '../../core/errors.ts';
import type { RetryPolicy } from '../../core/retry.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../core/time.ts';
import { hostOf, parseLink } from '../../core/url.ts';
import type { WebContext } from '../context.ts';
import type { Hosts } from '../hosts.ts';
import { LITTLE_PROSE } from '../html/main-content.ts';
import type { Page } from '../page.ts';
import { Controls } from './controls.ts';
import { Failures } from './failures.ts';
import { NetworkHealth } from './network-health.ts';
import { evidenceOf, isMarket } from './page-signals.ts';
import { decide } from './rules.ts';
import type { Sight } from './sight.ts';
import type { Evidence } from './signals.ts';
import { because, type Judgement } from './verdict.ts';
import { hostService, NoAnswer, type Pace, Visitor } from './visitor.ts';

/** What an address answers. No citation has a part in it, so every page that cites the address can share it. */
export interface Check extends Judgement {
  /** What was asked and answered, in order. */
  evidence: string[];
  /** What the verdict rests on, if a reply came. */
  found?: Evidence;
  /** The host is set never to be called dead for its content or redirects. */
  isSpared?: true;
  /** The page or the start of the file, whenever the status was 2xx. For a soft 404, it is the error page. */
  page?: Page;
}

type Finding = Omit<Check, 'evidence'>;

/** A restart or a stale connection causes these, so one is no evidence. */
const PASSING_FAILURES = new Set(['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']);
const TURNED_AWAY = new Set(['to-home', 'to-section', 'to-wall', 'gate']);
const INFERRED_DEATHS = new Set(['soft-404', 'catch-all', 'redirect-home', 'redirect-section', 'redirect-error']);
/** This many timeouts or refusals in a row are the host's habit, and not one page's. */
const RUN = 3;
const AFTER_TIMEOUTS: RetryPolicy = { first: MINUTE, factor: 2, longest: 10 * MINUTE };

export class LinkChecker {
  private readonly hosts: Hosts;
  private readonly network: NetworkHealth;
  private readonly controls: Controls;
  private readonly failures: Failures;
  private readonly runs: Cache<{ trouble: string; count: number }>;
  private readonly putOff: Cache<true>;

  constructor(
    private readonly context: WebContext,
    private readonly pace?: Pace,
  ) {
    this.hosts = context.hosts;
    this.network = new NetworkHealth(context);
    this.controls = new Controls(context, this.hosts, this.network);
    this.failures = new Failures(context, this.network);
    this.runs = new Cache(context.clock, HOUR);
    this.putOff = new Cache(context.clock, 2 * DAY);
  }

  /** One look at a link. Unless the run is interactive, it throws `RetryLater` while the host is rate limited. */
  async check(written: string): Promise<Check> {
    const url = parseLink(written);
    if (!url)
      return { ...because('bad-url', 'This is not a web address that starts with http:// or https://'), evidence: [] };
    const visitor = new Visitor(this.context, this.pace);
    const block = await this.hosts.find(url, 'blocks-us');
    if (block?.holds)
      return { ...because('blocked', `${block.host} blocks us, so it was not asked`), evidence: [block.reason] };
    const finding = await this.examine(visitor, url).catch((error) => this.explain(error, visitor, url));
    if (!visitor.isInteractive) await this.noteRun(visitor, url, finding);
    return { ...finding, evidence: visitor.evidence };
  }

  /** Whether a 404 that was `unconfirmed` could be settled now, since its host has served something else. */
  canConfirm(written: string): boolean {
    const url = parseLink(written);
    return url !== undefined && this.controls.hasServed(url);
  }

  private async examine(visitor: Visitor, url: URL): Promise<Finding> {
    let sight = await this.network.watch(url, this.reach(visitor, url));
    let seen = evidenceOf(sight);
    if (this.deservesSecondLook(visitor, url, seen)) {
      sight = await this.reach(visitor, url);
      seen = evidenceOf(sight);
    }
    const { page, content } = sight;
    const hasEnough = page.status !== 200 || !content || content.prose >= LITTLE_PROSE;
    if (visitor.breakage && !hasEnough) return this.failures.explain(visitor.breakage, sight.final, visitor);
    const found = await this.controls.complete(visitor, sight, seen);
    const judgement = decide(found);
    const isSpared = (await this.hosts.find(url, 'soft-404'))?.holds === false || undefined;
    if (isSpared && INFERRED_DEATHS.has(judgement.cause)) {
      return because('doubtful', `${judgement.reason}, but this host is set never to be judged by that`);
    }
    if (judgement.verdict === 'alive') {
      this.controls.noteServed(sight.final);
      if (!visitor.isInteractive) await this.network.noteAlive(url);
    }
    return { ...judgement, found, isSpared, page: page.status < 300 ? page : undefined };
  }

  private deservesSecondLook(visitor: Visitor, url: URL, { signals, wall }: Evidence): boolean {
    // Some sites turn a first visit away with a cookie, and let the second in.
    const isTurnedAway = wall === 'consent' || wall === 'blocked' || signals.some((each) => TURNED_AWAY.has(each));
    if (!visitor.pause) return visitor.hasCookies && isTurnedAway;
    if (visitor.isInteractive) return true;
    // A host that tells every robot to come back later would otherwise hold the link for ever.
    if (this.putOff.get(url.href)) return false;
    this.putOff.set(url.href, true);
    throw visitor.pause;
  }

  private reach(visitor: Visitor, url: URL): Promise<Sight> {
    return visitor.look(url).catch(async (error) => {
      const code = error instanceof NoAnswer ? codeOf(error.cause) : undefined;
      if (!code || !PASSING_FAILURES.has(code)) throw error;
      const isRefusal = code === 'ECONNREFUSED';
      if (isRefusal) {
        // Browsers try HTTPS by themselves, so a site that has closed port 80 still works for readers.
        const closedPlainPort = error.url.href === url.href && url.protocol === 'http:' && !url.port;
        const secure = closedPlainPort && (await visitor.tryLook(new URL(url.href.replace('http:', 'https:'))));
        if (secure) return secure;
        await this.context.clock.sleep(SECOND);
      }
      return visitor.look(url);
    });
  }

  private async explain(error: unknown, visitor: Visitor, url: URL): Promise<Finding> {
    if (error instanceof RetryLater && visitor.isInteractive) return because('rate-limit', error.message);
    if (!(error instanceof NoAnswer)) throw error;
    // A redirect to a domain seller says all there is to say, whatever the seller then answers.
    if (isMarket(url, error.url)) return decide({ signals: ['to-market'], status: 0, final: error.url.hostname });
    return this.failures.explain(error.cause, error.url, visitor);
  }

  /** Spares a host, and our own time, once it has shown that asking is no use. */
  private async noteRun(visitor: Visitor, url: URL, { cause, reason }: Finding): Promise<void> {
    const host = hostOf(url);
    const trouble = cause === 'challenge' ? 'blocked' : cause;
    if (trouble !== 'blocked' && trouble !== 'timeout') return void this.runs.delete(host);
    const run = this.runs.get(host);
    const count = run?.trouble === trouble ? run.count + 1 : 1;
    this.runs.set(host, { trouble, count });
    if (count < RUN) return;
    if (trouble === 'timeout') await this.context.breakers.fail(hostService(url), reason, AFTER_TIMEOUTS);
    else if (!(await this.controls.hostServes(visitor, url))) await this.hosts.learn(url, 'blocks-us', reason);
  }
}
