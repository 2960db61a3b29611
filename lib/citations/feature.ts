import type { Context } from '../jobs/context.ts';
import type { Feature } from '../jobs/feature.ts';
import { defineWorker } from '../jobs/job.ts';
import type { EditObserver } from '../wiki/feed.ts';
import type { ShownEdit } from './drafts.ts';
import { missingRechecksTask } from './early-data.ts';
import { gather } from './gathering.ts';
import { releaseTask } from './holds.ts';
import { editKind, linkKind } from './kinds.ts';
import { LinkChecks } from './link-checks.ts';
import { askAfterEdit, endLook, keepingRecheck } from './link-endings.ts';
import { LinkSettler } from './link-settling.ts';
import { validateLink } from './link-validation.ts';
import { stoppingLooks } from './looks.ts';
import { queueNewLinks } from './new-links.ts';
import { PageEditor } from './page-editor.ts';
import { PageReader } from './page-reading.ts';
import { Planner } from './planner.ts';
import { requestsFeature } from './request-jobs.ts';
import { noticeReverts } from './reverts.ts';
import { openNextPages, sweepKind } from './sweeps.ts';

export function citationsObserver(context: Context): EditObserver {
  return {
    wants: (wiki, namespace) => wiki.namespaces.includes(namespace),
    async observe(edit) {
      await noticeReverts(context, edit);
      if (edit.wiki.config.tasks.length > 0) await queueNewLinks(context, edit);
    },
  };
}

/** `onEdit` is told of each edit that is saved or previewed. */
export function citationsFeature(context: Context, onEdit?: (edit: ShownEdit) => void): Feature {
  const { wikis, network } = context.config;
  const reader = new PageReader(context);
  const planner = new Planner(context);
  const readsMetadata = wikis.some(({ tasks }) => tasks.includes('metadata') || tasks.includes('convert-bare'));
  const settler = new LinkSettler(context, new LinkChecks(context, { readsMetadata }), planner);
  const editor = new PageEditor(context, reader, onEdit);
  const requests = requestsFeature(context, reader);
  return {
    workers: [
      defineWorker(linkKind, {
        validate: (job) => validateLink(context, reader, job),
        check: stoppingLooks(context, (job) => settler.check(job)),
        plan: stoppingLooks(context, (job) => settler.plan(job, false)),
        search: stoppingLooks(context, (job) => settler.plan(job, true)),
        collect: stoppingLooks(context, async (job) =>
          keepingRecheck(job, await settler.collect(job), context.clock.now()),
        ),
        ready: (job) => askAfterEdit(context, job),
        lapse: (job) => endLook(context, job),
      }),
      defineWorker(editKind, {
        gather: (job) => gather(context, job),
        save: (job) => editor.save(job),
        show: (job) => editor.show(job),
      }),
      defineWorker(sweepKind, { open: (job) => openNextPages(context, reader, job) }),
      ...requests.workers,
    ],
    tasks: [
      ...wikis.map((wiki) => releaseTask(context, planner.archives, wiki)),
      ...wikis.filter(({ mode }) => mode === 'edit').map(({ id }) => missingRechecksTask(context, id)),
      ...requests.tasks,
    ],
    concurrency: { validate: network.concurrency },
  };
}
