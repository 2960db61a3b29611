import { callOf, SOUND } from '../../wikitext/edit/samples.ts';
import { normalName } from '../../wikitext/parse/templates.ts';
import type { LinkTemplate, Profile } from '../../wikitext/profiles/profile.ts';
import { type RenderQuery, SampleRenderer } from '../client/rendering.ts';
import { unique } from './lessons.ts';
import { findTemplates } from './templates.ts';
import { placeOf, Trials } from './trials.ts';

/** Finds out which templates make a link of an address on this wiki. `{{Official}}` may as well be a banner. */

const SCHEMELESS = SOUND.link.replace('https://', '');
const SCHEMES = ['http', 'https'] as const;

/** Some copies take `url` where the original does not. */
const paramsToTry = ({ url }: LinkTemplate): string[] => unique([...url, 'url']);

function fitted(renderer: SampleRenderer, name: string, model: LinkTemplate): LinkTemplate {
  const linking = (value: string, link: string): string[] =>
    paramsToTry(model).filter((param) => renderer.get(callOf(name, { [param]: value })).links.includes(link));
  for (const scheme of SCHEMES) {
    const url = linking(SCHEMELESS, `${scheme}://${SCHEMELESS}`);
    if (url.length > 0) return { ...model, url, scheme };
  }
  return { ...model, url: linking(SOUND.link, SOUND.link), scheme: '' };
}

/** Those of the models' link templates that the wiki has, by name. Without `triesOut`, each is taken to be as its model. */
export async function learnLinkTemplates(
  query: RenderQuery,
  profiles: Profile[],
  triesOut: boolean,
): Promise<Profile['linkTemplates']> {
  const models = profiles.flatMap(({ linkTemplates }) => Object.values(linkTemplates));
  const named = models.flatMap((model) => model.templates.map((name) => ({ name, model })));
  const found = await findTemplates(
    query,
    named.map(({ name }) => name),
  );
  const existing = new Map<string, LinkTemplate>();
  for (const { name, model } of named) {
    const template = found.get(normalName(name));
    if (!template) continue;
    // A redirect from one convention's name to another's template must be used in that other's way.
    const own = named.find((each) => normalName(each.name) === normalName(template.name))?.model ?? model;
    existing.set(template.name, { ...own, templates: [template.name, ...template.redirects] });
  }
  if (!triesOut) return Object.fromEntries(existing);

  const renderer = new SampleRenderer(query, 'Sample');
  await renderer.load(
    [...existing].flatMap(([name, model]) =>
      paramsToTry(model).flatMap((param) => [SCHEMELESS, SOUND.link].map((value) => callOf(name, { [param]: value }))),
    ),
  );
  const tried = [...existing].map(([name, model]) => [name, fitted(renderer, name, model)] as const);
  return Object.fromEntries(tried.filter(([, { url }]) => url.length > 0));
}

/** Whether the wiki has a template that shows the link which it is given. Few wikis have copied it, whatever their profile. */
export async function wrapsLinks(query: RenderQuery, name: string, triesOut: boolean): Promise<boolean> {
  if (!name || (await findTemplates(query, [name])).size === 0) return false;
  if (!triesOut) return true;
  const shown = await new Trials(query).render(callOf(name, { 1: `[${SOUND.copy} ${SOUND.word}]` }));
  return placeOf(shown, SOUND.copy) >= 0 && shown.errors.length === 0;
}
