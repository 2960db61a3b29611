import { archivesFeature } from '../archives/feature.ts';
import { captureFeature } from '../capture/feature.ts';
import type { ShownEdit } from '../citations/drafts.ts';
import { citationsFeature, citationsObserver } from '../citations/feature.ts';
import type { Context } from '../jobs/context.ts';
import type { Feature } from '../jobs/feature.ts';
import { mediaFeature, mediaObserver } from '../media/feature.ts';
import { reportsFeature } from '../reports/feature.ts';
import { sitesFeature } from '../sites/feature.ts';
import { wikisFeature } from '../wiki/feed.ts';
import { addressTask } from './wiki-addresses.ts';

export interface FeatureOptions {
  /** Reads the wikis' changes from this time on. */
  since?: number;
  /** Told of each edit that is saved or previewed. */
  onEdit?: (edit: ShownEdit) => void;
}

/** Everything that both homes run. */
export function pipelineFeatures(context: Context, { since, onEdit }: FeatureOptions = {}): Feature[] {
  return [
    wikisFeature(context, { observers: [citationsObserver(context), mediaObserver(context)], since }),
    { tasks: context.config.wikis.map((wiki) => addressTask(context, wiki)) },
    archivesFeature(context),
    citationsFeature(context, onEdit),
    mediaFeature(context),
    sitesFeature(context),
    captureFeature(context),
    reportsFeature(context),
  ];
}
