import type { WikiConfig } from '../../config/wikis.ts';
import type { Context } from '../../context.ts';
import type { NewEvent } from '../../core/events.ts';
import { digest } from '../../core/text.ts';
import { DAY, HOUR, isoDay, MINUTE, SECOND } from '../../core/time.ts';
import type { Feature } from '../../jobs/feature.ts';
import { defineWorker, type Job, type JobKind, Priority, type StepResult } from '../../jobs/job.ts';
import { ENGLISH, type Messages } from '../../messages/messages.ts';
import { updateRow } from '../../storage/rows.ts';
import { Rows } from '../../storage/schema.ts';
import { saveEdit } from '../../wiki/client/editing.ts';
import { interfaceMessages } from '../../wiki/client/interface-messages.ts';
import { pageHistory, userGroups } from '../../wiki/client/lists.ts';
import { editService, readService } from '../../wiki/limits.ts';
import type { Wiki } from '../../wiki/wiki.ts';
import { escapeText } from '../../wikitext/edit/escape.ts';
import { isBusyWithRequest } from '../page-job.ts';
import { jobsOfPage } from '../page-links.ts';
import type { PageReader } from '../page-reader.ts';
import { editsOfPage } from '../safety/edit-records.ts';
import { describeChanges, diffLink, signedSummary } from '../summary.ts';
import { startLinks } from '../sweeps/start-links.ts';
import { howToReport, type ReportData, takeReport, withdrawNext } from './link-reports.ts';
import { openRequests, withAnswer } from './request-page.ts';

/** It has a `page`, or else is a report on a `url`. */
interface RequestData extends ReportData {
  page?: string;
  line: string;
  pageId?: number;
}

type Step = 'admit' | 'follow' | 'withdraw' | 'answer';
type Result = StepResult<RequestData, Step>;
type Limits = NonNullable<WikiConfig['requests']>;

const requestKind: JobKind<RequestData, Step> = {
  name: 'request',
  first: 'admit',
  steps: {
    admit: { pool: 'validate', queue: ({ wiki }) => readService(wiki) },
    follow: { pool: 'validate' },
    withdraw: { pool: 'edit', queue: ({ wiki }) => editService(wiki) },
    answer: { pool: 'edit', queue: ({ wiki }) => editService(wiki) },
  },
};

const HISTORY = 50;
const MAX_OPEN = 200;
/** Refusals are answered too, but only so many: each answer is an edit that a stranger makes us do. */
const REFUSALS_PER_USER = 2;
const REFUSALS_PER_DAY = 20;

export function requestPageTitle(wiki: Wiki): string {
  return wiki.config.requests?.page ?? `User:${wiki.botName}/Requests`;
}

/** Lets wiki watchers ask for a page, and correct the bot, without a shell. */
export function requestsFeature(context: Context, reader: PageReader): Required<Pick<Feature, 'workers' | 'tasks'>> {
  const open = context.config.wikis.filter(({ requests, mode }) => requests && mode === 'edit');
  return {
    tasks: open.map(({ id }) => ({
      name: `requests on ${id}`,
      run: () => readRequests(context, context.wikis.get(id)),
    })),
    workers: [
      defineWorker(requestKind, {
        admit: (job) => admit(context, reader, job),
        follow: (job) => follow(context, job),
        withdraw: async (job) => afterReport(job, await withdrawNext(context, reader, job)),
        answer: (job) => answer(context, job),
      }),
    ],
  };
}

async function readRequests({ table, jobs }: Context, wiki: Wiki): Promise<void> {
  const key = Rows.requestsRead(wiki.id);
  const [page] = await wiki.pagesByTitle([requestPageTitle(wiki)]);
  if (!page || (await table.get(key))?.data === page.revisionId) return;
  const messages = await wiki.messages();
  const requests = openRequests(page.text, messages).slice(0, MAX_OPEN);
  const history = requests.length > 0 ? await pageHistory(wiki, page.title, { limit: HISTORY }) : [];
  const newestFirst = history
    .toSorted((a, b) => b.id - a.id)
    .map((revision) => ({
      ...revision,
      lines: new Set(openRequests(revision.text ?? '', messages).map(({ line }) => line)),
    }));
  for (const request of requests) {
    const { line } = request;
    // The history says who asked. A signature can be forged.
    const before = newestFirst.findIndex(({ lines }) => !lines.has(line));
    const asked = before < 0 && history.length < HISTORY ? newestFirst.at(-1) : newestFirst[before - 1];
    if (!asked?.user) continue;
    const data = { ...request, wiki: wiki.id, user: asked.user };
    await jobs.enqueue(requestKind, `${wiki.id}.${asked.id}.${digest(line)}`, data, { priority: Priority.request });
  }
  await table.put({ ...key, data: page.revisionId });
}

/** Counts a request against the day's limits, once however often it is tried. */
async function withinLimits(
  { table }: Context,
  job: Job<RequestData>,
  tally: string,
  { perUserPerDay, perDay }: Pick<Limits, 'perUserPerDay' | 'perDay'>,
): Promise<boolean> {
  const [id, user] = [digest(job.id), job.data.user];
  const key = Rows.requestTally(job.data.wiki, tally, isoDay(job.createdAt));
  const row = await updateRow(table, key, (counted = {}) => {
    const users = Object.values(counted);
    const isFull = users.length >= perDay || users.filter((other) => other === user).length >= perUserPerDay;
    return id in counted || isFull
      ? undefined
      : { data: { ...counted, [id]: user }, expiresAt: job.createdAt + 30 * DAY };
  });
  return row !== undefined && id in row.data;
}

/** As the wiki's own pages name them. On an English wiki the ids are plain enough. */
async function groupNames(wiki: Wiki, groups: string[]): Promise<string[]> {
  if ((await wiki.messages()).language === 'en') return groups;
  const names = await interfaceMessages(
    wiki.query,
    groups.map((group) => `group-${group}`),
  );
  return groups.map((group) => names.get(`group-${group}`) ?? group);
}

async function admit(context: Context, reader: PageReader, job: Job<RequestData>): Promise<Result> {
  const wiki = context.wikis.get(job.data.wiki);
  const limits = wiki.config.requests;
  if (!limits) return { end: 'done', note: 'Requests have been turned off' };
  const messages = await wiki.messages();
  const refuse = async (why: (messages: Messages) => string): Promise<Result> => {
    const events: NewEvent[] = [{ name: 'request-refused', reason: why(ENGLISH) }];
    const answers = await withinLimits(context, job, 'refused', {
      perUserPerDay: REFUSALS_PER_USER,
      perDay: REFUSALS_PER_DAY,
    });
    return answers
      ? { next: 'answer', data: { ...job.data, answer: messages.text('answer-not-done', why(messages)) }, events }
      : { end: 'done', events };
  };
  const groups = await userGroups(wiki, job.data.user);
  if (!limits.groups.some((group) => group === '*' || groups.includes(group))) {
    const names = await groupNames(wiki, limits.groups);
    return refuse((said) => said.text('refusal-group', escapeText(names.join(' / '))));
  }
  if (job.data.report === 'unclear') return refuse(howToReport);
  if (!(await withinLimits(context, job, 'admitted', limits))) return refuse((said) => said.text('refusal-limit'));
  if (job.data.page === undefined) return afterReport(job, await takeReport(context, job));
  const [page] = await wiki.pagesByTitle([job.data.page], { followRedirects: true });
  const request = { askedAt: job.createdAt, askedIn: 'edit' as const, priority: Priority.request, group: wiki.id };
  const nothingDone = (cause: string): Result => ({
    next: 'answer',
    data: { ...job.data, answer: messages.text('answer-nothing-done', cause) },
  });
  if (page && !wiki.config.namespaces.includes(page.namespace)) return nothingDone(messages.text('cause-namespace'));
  const { pageId, reason, isMissing, isClosed } = await startLinks(context, reader, wiki, page, request);
  if (!reason) return { next: 'follow', data: { ...job.data, pageId } };
  const cause = isMissing ? 'cause-missing' : isClosed ? 'cause-closed' : 'cause-no-links';
  return nothingDone(messages.takesReasons ? reason : messages.text(cause));
}

function afterReport({ data }: Job<RequestData>, change: Partial<ReportData>): Result {
  return { next: change.answer ? 'answer' : 'withdraw', data: { ...data, ...change } };
}

async function follow(context: Context, job: Job<RequestData>): Promise<Result> {
  const page = { wiki: job.data.wiki, pageId: job.data.pageId ?? 0 };
  const parts = await jobsOfPage(context, page);
  const links = parts.flatMap(({ data }) => data.links.filter(({ request }) => request?.at === job.createdAt));
  const isBusy = parts.some((part) => isBusyWithRequest(part, context.clock.now()));
  const waited = context.clock.now() - job.createdAt;
  if (isBusy && waited < HOUR) {
    return { next: 'follow', at: context.clock.now() + Math.min(MINUTE - SECOND, 2 * SECOND + waited) };
  }
  const edits = (await editsOfPage(context.table, page)).filter(({ at }) => at >= job.createdAt);
  const messages = await context.wikis.get(job.data.wiki).messages();
  const done = edits.map(({ changes, revisionId }) =>
    messages.text('answer-edit', describeChanges(changes, messages), diffLink(messages, revisionId)),
  );
  const open = links.filter(({ state }) => !['done', 'watched', 'failed'].includes(state.is)).length;
  const rest = open > 0 ? [messages.text('answer-open', open)] : [];
  const text = [
    messages.text('answer-looked', links.length),
    ...(done.length > 0 ? done : [messages.text('answer-no-edit')]),
    ...rest,
  ];
  return { next: 'answer', data: { ...job.data, answer: text.join(' ') } };
}

async function answer(context: Context, { data }: Job<RequestData>): Promise<Result> {
  const wiki = context.wikis.get(data.wiki);
  const [page] = await wiki.pagesByTitle([requestPageTitle(wiki)]);
  const messages = await wiki.messages();
  const text = page && withAnswer(page.text, data.line, data.answer ?? '', messages);
  if (!page || !text || text === page.text || wiki.config.mode !== 'edit') return { end: 'done' };
  const summary = await signedSummary(
    wiki,
    data.page
      ? messages.text('summary-answered-page', escapeText(data.page))
      : messages.text('summary-answered-report'),
  );
  const { result } = await saveEdit(wiki, { page, text, summary });
  if (result === 'conflict') return { next: 'answer' };
  return { end: 'done', events: [{ name: 'request-answered', reason: data.answer ?? '' }] };
}
