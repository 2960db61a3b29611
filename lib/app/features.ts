import { archivesFeature } from '../archives/feature.ts';
import { captureFeature } from '../capture/feature.ts';
import type { ShownEdit } from '../citations/drafts.ts';
import { citationsFeature, citationsObserver } from '../citations/feature.ts';
import type { Repair } from '../citations/repairs/repair.ts';
import type { Context } from '../context.ts';
import type { LoggedEvent } from '../core/events.ts';
import type { Feature } from '../jobs/feature.ts';
import { mediaFeature, mediaObserver } from '../media/feature.ts';
import { reportsFeature } from '../reports/feature.ts';
import { sitesFeature } from '../sites/feature.ts';
import { wikisFeature } from '../wiki/changes/feed.ts';
import { addressTask } from './wiki-addresses.ts';

export interface FeatureOptions {
  /** Reads the wikis' changes from this time on. */
  since?: number;
  /** Told of each edit that is saved or previewed. */
  onEdit?: (edit: ShownEdit) => void;
  /** Told of each batch of events that goes into the logs. */
  onLogged?: (events: LoggedEvent[]) => void;
  /** In place of the shipped ones. */
  repairs?: readonly Repair[];
}

/** Everything that both backends run. */
export function pipelineFeatures(
  context: Context,
  { since, onEdit, onLogged, repairs }: FeatureOptions = {},
): Feature[] {
  return [
    wikisFeature(context, { observers: [citationsObserver(context), mediaObserver(context)], since }),
    { tasks: context.config.wikis.map((wiki) => addressTask(context, wiki)) },
    archivesFeature(context),
    citationsFeature(context, { onEdit, repairs }),
    mediaFeature(context),
    sitesFeature(context),
    captureFeature(context),
    reportsFeature(context, onLogged),
  ];
}
