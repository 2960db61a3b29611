import DataLoader from 'dataloader';
import { type Control, callOf, type TemplateParams } from '../../wikitext/edit/samples.ts';
import { addedError, textsOf } from '../client/render-errors.ts';
import { type Rendering, type RenderQuery, SampleRenderer } from '../client/rendering.ts';
import type { TemplateFacts, WikiTemplate } from './templates.ts';

/** Tries a template's parameters out, since what a wiki says of a template may be silent or out of date. */

export interface Subject extends WikiTemplate, TemplateFacts {}

export interface TrialResult {
  params: TemplateParams;
  shown: Rendering;
  look: string;
  isRejected: boolean;
  /** The parameters make a difference that a reader can see. */
  isHeeded: boolean;
}

/** Links with no label are numbered through the whole request. */
export const looks = ({ text, links }: Rendering): string =>
  [text.replace(/\[\p{Nd}+\]/gu, '').replace(/\s+/g, ' '), ...links].join(' ');

/** Where an address stands among a rendering's links, or -1. A template may change its scheme. */
export function placeOf({ links }: Rendering, url: string): number {
  return links.findIndex((link) => link.replace(/^(?:https?:)?/, 'https:') === url);
}

export const isDeclared = ({ families }: Subject, name: string): boolean =>
  families.some((family) => family.includes(name));

/** The source of a template names all that it takes, unless it calls a module. */
export const mayTake = (subject: Subject, name: string): boolean => subject.scripted || isDeclared(subject, name);

/** Trials that are asked for at the same time share their requests. */
export class Trials {
  private readonly renderer: SampleRenderer;
  private readonly loader: DataLoader<string, Rendering>;

  constructor(query: RenderQuery) {
    this.renderer = new SampleRenderer(query, 'Sample');
    this.loader = new DataLoader(async (samples) => {
      await this.renderer.load([...samples]);
      return samples.map((sample) => this.renderer.get(sample));
    });
  }

  render(sample: string): Promise<Rendering> {
    return this.loader.load(sample);
  }

  /** What each set of parameters does when it is added to `base`. */
  tryOut(
    name: string,
    base: TemplateParams,
    trials: TemplateParams[],
    control: Control,
    mayBeRed = false,
  ): Promise<TrialResult[]> {
    const before = callOf(name, base);
    return Promise.all(
      trials.map(async (params) => {
        const after = callOf(name, { ...base, ...params });
        const sample = { before, after, written: Object.keys(params), controls: [control] };
        await Promise.all(textsOf(sample).map((text) => this.render(text)));
        const shown = this.renderer.get(after);
        const isRejected = addedError(this.renderer, sample, mayBeRed) !== undefined;
        const look = looks(shown);
        return { params, shown, look, isRejected, isHeeded: look !== looks(this.renderer.get(before)) };
      }),
    );
  }
}
