import type { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import type { WikiConfig } from '../config/wikis.ts';
import type { Context } from '../context.ts';
import { isoDay } from '../core/time.ts';

export type Html = ReturnType<typeof html>;

export interface ViewerOptions {
  /** Anyone can reach the viewer, so it says nothing of where files are kept. */
  isPublic: boolean;
  /** Gives a short-lived address from which the store itself serves a file. Without it, files are streamed. */
  sign?(key: string, headers: { type: string; disposition: string }): Promise<string>;
}

export interface ViewerRequest extends ViewerOptions {
  context: Context;
  now: number;
  /** The parts of the path that the route names, and the query. */
  params: Record<string, string | undefined>;
}

export interface Shown {
  title: string;
  /** What `.json` gives. */
  json: () => object | Promise<object>;
  body: () => Html;
}

export interface ViewerPage {
  path: string;
  /** The path of the menu's entry that the page belongs under. */
  section?: string;
  /** Gives an address to go on to, or something to show. */
  open(visit: ViewerRequest): Promise<Shown | { redirect: string }>;
}

export function notFound(message: string): never {
  throw new HTTPException(404, { message });
}

export function badRequest(message: string): never {
  throw new HTTPException(400, { message });
}

export function wikiNamed({ config }: Context, id: string | undefined): WikiConfig {
  return config.wikis.find((wiki) => wiki.id === id) ?? notFound(`No wiki here is called "${id}".`);
}

/** The wiki that the visitor chose, or else the first, preferring one that `suits`. */
export function chosenWiki(
  { context, params }: ViewerRequest,
  suits: (wiki: WikiConfig) => boolean,
): WikiConfig | undefined {
  const { wikis } = context.config;
  return params.wiki ? wikiNamed(context, params.wiki) : (wikis.find(suits) ?? wikis[0]);
}

export function numberParam({ params }: ViewerRequest, name: string, usual: number, most: number): number {
  const text = params[name];
  if (!text) return usual;
  const isValid = /^[1-9]\d*$/.test(text) && Number(text) <= most;
  return isValid ? Number(text) : badRequest(`"${name}" must be a whole number from 1 to ${most}.`);
}

export function dayParam({ params: { day }, now }: ViewerRequest): string {
  if (!day) return isoDay(now);
  const time = /^[12]\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
  return !Number.isNaN(time) && isoDay(time) === day ? day : badRequest('"day" must be a date such as 2027-01-31.');
}
