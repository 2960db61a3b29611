import { RetryLater } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { DAY, SECOND } from '../core/time.ts';
import type { Context } from '../jobs/context.ts';
import type { ActiveJob } from '../jobs/job.ts';
import { backOff } from '../jobs/transitions.ts';
import { saveEdit } from '../wiki/editing.ts';
import { type Wiki, wikiOf } from '../wiki/wiki.ts';
import { diffOf, draftEdit, type ShownEdit } from './drafts.ts';
import { provenOrigin } from './early-data.ts';
import { recordEdit } from './edit-records.ts';
import { citesSameWorks } from './eligibility.ts';
import { isReady, linksOfPage } from './gathering.ts';
import {
  type EditData,
  type EditIntent,
  type EditResult,
  type LinkData,
  type LinkJob,
  type LinkResult,
  linkId,
  linkKind,
  skipped,
} from './kinds.ts';
import { CHECK_LASTS } from './link-checks.ts';
import { heldFor, isOursToRecheck, nextRecheck } from './link-endings.ts';
import { linkRecord } from './link-record.ts';
import { revisionOf } from './lost-replies.ts';
import { OpenPage, type PageReader } from './page-reading.ts';
import { needsCapture } from './planner.ts';
import { dropPreview, keepPreview, previewEdit } from './previews.ts';
import { describeChanges, editSummary } from './summary.ts';
import { reserveTrialEdit, settleAbandonedEdits, settleTrialEdit, trialIsOver } from './trial.ts';

type EditJob = ActiveJob<EditData>;

/** Keeps the stored intent well within a row. A page with more links gets a second edit. */
const MAX_LINKS = 150;
const MAX_INTENT_LENGTH = 120_000;

/** Saves one edit for all of a page's ready links, and ends their jobs. */
export class PageEditor {
  constructor(
    private readonly context: Context,
    private readonly reader: PageReader,
    private readonly onEdit: (edit: ShownEdit) => void = () => {},
  ) {}

  async show(job: EditJob): Promise<EditResult> {
    const { mode } = wikiOf(this.context, job.data.wiki).config;
    // These were made ready in edit mode, which has since been turned off.
    if (mode !== 'edit') await this.steerAll(job, await this.readyLinks(job), (data) => heldFor(data, mode));
    try {
      const edit = await previewEdit(this.context, this.reader, job.data);
      if (edit && (await keepPreview(this.context, job.data, edit))) this.onEdit(edit);
    } catch (error) {
      if (!(error instanceof RetryLater)) throw error;
      // Previews wait in no budget's list, so each would ask a wiki that cannot render after every pause.
      const now = this.context.clock.now();
      const at = Math.max(error.at, now + Math.min(DAY, Math.round((now - job.createdAt) / 10)));
      return { next: 'show', at, note: error.message };
    }
    return { end: 'done', data: { ...job.data, since: undefined } };
  }

  async save(job: EditJob): Promise<EditResult> {
    const { table, clock } = this.context;
    const wiki = wikiOf(this.context, job.data.wiki);
    const { intent } = job.data;
    const ours = intent && (await revisionOf(wiki, job.data.pageId, intent));
    if (intent && ours) return this.saved(job, wiki, intent, ours.id, ours.time);
    if (wiki.config.mode !== 'edit') return this.giveWay(job, wiki, 'show');
    const ready = await this.readyLinks(job);
    if (await trialIsOver(table, wiki.config)) {
      this.context.reporter.info(
        `${wiki.id}: the trial of ${plural(wiki.config.maxEdits ?? 0, 'edit')} is over. Raise maxEdits to go on.`,
      );
      await this.steerAll(job, ready, (data) => heldFor(data, 'trial'));
      return this.giveWay(job, wiki, 'show');
    }
    const stale = await this.staleAmong(ready);
    if (stale.length > 0 || ready.length === 0) {
      await this.steerAll(job, stale, () => ({ next: 'validate', note: 'Its check is too old to act on' }));
      return this.giveWay(job, wiki, 'gather');
    }
    const open = await this.reader.open(wiki, await wiki.pageById(job.data.pageId));
    if (open instanceof OpenPage && open.page.canEdit !== false) {
      const reworded = ready.filter((link) => isReworded(link, open));
      if (reworded.length === 0) return this.send(job, open, ready);
      await this.steerAll(job, reworded, () => ({ next: 'validate', note: 'Its citation has changed' }));
      return this.giveWay(job, wiki, 'gather');
    }
    const { reason, putOff } = open instanceof OpenPage ? { reason: 'The page is protected', putOff: 0 } : open;
    await this.steerAll(job, ready, (data) =>
      putOff ? { next: 'validate', at: clock.now() + putOff, note: reason } : this.passOver(data, reason),
    );
    return this.giveWay(job, wiki, 'gather');
  }

  private async send(job: EditJob, open: OpenPage, ready: LinkData[]): Promise<EditResult> {
    const { table, clock } = this.context;
    const { wiki, page } = open;
    let links = ready.slice(0, MAX_LINKS);
    let draft = await draftEdit(open, links);
    while (
      links.length > 1 &&
      JSON.stringify([draft.changes, links.map(({ url }) => url)]).length > MAX_INTENT_LENGTH
    ) {
      links = links.slice(0, links.length / 2);
      draft = await draftEdit(open, links);
    }
    const { text, ...drafted } = draft;
    const summary = await editSummary(wiki, draft.changes);
    const intent: EditIntent = {
      ...drafted,
      summary,
      baseRevision: page.revisionId,
      urls: links.map(({ url }) => url),
    };
    if (draft.changes.length === 0) {
      await this.endLinks(job, intent);
      return this.giveWay(job, wiki, 'gather');
    }
    if (!(await reserveTrialEdit(table, wiki.config, job.id))) {
      await settleAbandonedEdits(this.context, wiki.config);
      throw new RetryLater('Other edits may use up the trial', clock.now() + 30 * SECOND);
    }
    const data = { ...job.data, page: page.title, intent };
    const reply = await saveEdit(wiki, { page, text, summary, beforeSend: () => job.save(data) });
    if (reply.result === 'saved') {
      const diff = diffOf(page.title, page.text, text);
      this.onEdit({ wiki: wiki.id, page: page.title, summary, diff, provisional: [], revisionId: reply.revisionId });
      return this.saved({ ...job, data }, wiki, intent, reply.revisionId, clock.now());
    }
    if (reply.result === 'conflict' || reply.result === 'unchanged') {
      // An earlier try may have landed just now, so the oldest intent is kept for the next look at the history.
      const { conflicts = 0, since } = job.data;
      const again = { ...data, intent: job.data.intent ?? intent, conflicts: conflicts + 1 };
      const at = conflicts === 0 ? since : clock.now() + backOff(conflicts) / 2;
      if (reply.result === 'conflict' || !job.data.intent)
        return { next: 'save', at, data: again, note: 'Edit conflict' };
    }
    await this.refused(job, links, reply);
    return this.giveWay(job, wiki, 'gather');
  }

  private async refused(job: EditJob, links: LinkData[], reply: Awaited<ReturnType<typeof saveEdit>>): Promise<void> {
    if (reply.result !== 'blacklisted') {
      const reason = reply.result === 'refused' ? reply.reason : `The wiki answered that the page is ${reply.result}`;
      return this.steerAll(job, links, (data) => this.passOver(data, reason));
    }
    const matches = reply.matches.map((match) => match.toLowerCase().replace(/^(https?:)?\/+/, ''));
    const isListed = (url = ''): boolean => matches.some((match) => url.toLowerCase().includes(match));
    const listed = links.filter(
      ({ url, plan }) => isListed(url) || plan?.fixes.some((fix) => isListed(fix.archive?.url)),
    );
    const reason = `The wiki's spam blacklist refuses ${reply.matches.join(', ')}`;
    await this.steerAll(job, listed.length > 0 ? listed : links, (data) => this.passOver(data, reason));
  }

  private async saved(
    job: EditJob,
    wiki: Wiki,
    intent: EditIntent,
    revisionId: number,
    at: number,
  ): Promise<EditResult> {
    const { table } = this.context;
    const { pageId, page } = job.data;
    const { summary, changes } = intent;
    await recordEdit(table, { wiki: wiki.id, pageId, page, revisionId, at, summary, changes });
    await settleTrialEdit(table, wiki.config, job.id, true);
    await dropPreview(table, job.data);
    await this.endLinks(job, intent, revisionId);
    const data = { wiki: wiki.id, pageId, page };
    const outcomes = [{ name: 'saved', reason: describeChanges(changes), details: { revisionId } }];
    const more = (await linksOfPage(this.context, data)).some((link) => isReady(link) || link.state === 'running');
    return more ? { next: 'gather', data, outcomes } : { end: 'done', data, outcomes };
  }

  private endLinks(job: EditJob, intent: EditIntent, revisionId?: number): Promise<void> {
    const now = this.context.clock.now();
    return this.steerAll(
      job,
      intent.urls.map((url) => ({ url })),
      (data) => {
        const changes = intent.changes.filter(({ url }) => url === data.url);
        const actions = [...new Set(changes.flatMap((change) => change.actions))];
        const awaitsKeys = data.plan && needsCapture(data.plan) && heldFor({ ...data, plan: undefined }, 'keys');
        if (actions.length === 0) {
          if (awaitsKeys) return awaitsKeys;
          const refusal = intent.skipped.find(({ url }) => url === data.url);
          return this.passOver(data, refusal?.reason ?? 'There was nothing left to add');
        }
        const reason = `${describeChanges(changes)} in revision ${revisionId}`;
        const told = { outcomes: [{ name: 'edited', reason, page: job.data.page, details: { revisionId, actions } }] };
        const mayTurn =
          actions.includes('tagged') || actions.includes('revived') || changes.some((each) => each.revivable);
        if (mayTurn) return { ...nextRecheck(data, now), ...told };
        if (data.plan?.isPartial) return { next: 'validate', ...told };
        if (awaitsKeys) return { ...awaitsKeys, ...told };
        return { end: 'done', data: { ...data, plan: undefined, cited: undefined }, ...told };
      },
    );
  }

  /** A link that we marked as dead keeps its rechecks, even if this edit could not change it. */
  private passOver(data: LinkData, reason: string): LinkResult {
    if (!isOursToRecheck(data)) return skipped(reason);
    return { ...nextRecheck(data, this.context.clock.now()), note: reason };
  }

  /** Nothing was saved this time. */
  private async giveWay(job: EditJob, wiki: Wiki, next: 'gather' | 'show'): Promise<EditResult> {
    await settleTrialEdit(this.context.table, wiki.config, job.id, false);
    return { next, data: { ...job.data, intent: undefined, conflicts: undefined } };
  }

  private async readyLinks(job: EditJob): Promise<LinkData[]> {
    return (await linksOfPage(this.context, job.data)).filter(isReady).map((link) => link.data);
  }

  private async staleAmong(links: LinkData[]): Promise<LinkData[]> {
    const { table, clock } = this.context;
    const records = await Promise.all(links.map(({ url }) => linkRecord(table, url)));
    return links.filter(
      ({ plan }, at) =>
        !plan || Math.abs(clock.now() - plan.checkedAt) > 3 * CHECK_LASTS || records[at]?.verdict !== plan.urlVerdict,
    );
  }

  private async steerAll(
    job: EditJob,
    links: { url: string }[],
    decide: (data: LinkData) => LinkResult,
  ): Promise<void> {
    const ifReady = (link: LinkJob): LinkResult | undefined => (isReady(link) ? decide(link.data) : undefined);
    for (const { url } of links) await this.context.jobs.steer(linkKind, linkId(job.data, url), ifReady);
  }
}

function isReworded(link: LinkData, open: OpenPage): boolean {
  const found = open.about(link.url, provenOrigin(link));
  return link.cited !== undefined && 'cited' in found && !citesSameWorks(link.cited, found.cited);
}
