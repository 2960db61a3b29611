import { Document, visit } from 'yaml';
import { editSummary } from '../../citations/summary.ts';
import type { Config } from '../../config/schema.ts';
import { UsageError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import { oneLine } from '../../core/text.ts';
import { learnProfile } from '../../wiki/profile/learn.ts';
import { type ProfilePart, partsOf, type Source } from '../../wiki/profile/sources.ts';
import { type Example, examplesOf } from '../../wikitext/edit/examples.ts';
import { asOverrides, type ProfileOverrides } from '../../wikitext/profiles/profile.ts';
import type { ExitStatus, Run } from '../action.ts';
import { chosenWiki, withOnlyWiki } from '../choices.ts';
import { print, printJson, say, terminalReporter } from '../output.ts';
import { withContext } from '../session.ts';

const SOURCES: Record<Source, string> = {
  config: 'your config',
  shipped: 'the shipped profile',
  'usual-name': 'the usual names',
  'language-link': 'a language link',
  articles: 'its articles',
  template: "the template's own description",
  messages: 'its messages',
  rendering: 'checked by rendering',
};
const CITATIONS: Record<Example['citation'], string> = { template: 'A citation template', plain: 'A plain link' };
const LINKS: Record<Example['link'], string> = {
  dead: 'dead, with a snapshot',
  live: 'living',
  lost: 'dead, with no snapshot',
};

function exampleLines(examples: Example[]): string[] {
  return examples.flatMap(({ citation, link, before, after, reason }, at) => [
    ...(citation === examples[at - 1]?.citation ? [] : ['', `${CITATIONS[citation]}:`, `    ${before}`]),
    `  ${LINKS[link]}:`,
    `    ${reason ? `(unchanged: ${reason})` : after}`,
  ]);
}

function partLine({ part, value, sources }: ProfilePart): string {
  const from = sources.length > 0 ? `  (${sources.map((source) => SOURCES[source]).join('; ')})` : '';
  return `  ${part.padEnd(17)} ${value}${from}`;
}

/** Templates that are written alike share their lines. */
function partLines(parts: ProfilePart[]): string[] {
  const byCitation = [...groupBy(parts, ({ citation }) => citation).values()].map((own) => ({
    templates: own.filter(({ part }) => part === 'templates').map(partLine),
    rest: own.filter(({ part }) => part !== 'templates').map(partLine),
  }));
  return [...groupBy(byCitation, ({ rest }) => rest.join()).values()].flatMap((alike) => [
    '',
    ...alike.flatMap(({ templates }) => templates),
    ...(alike[0]?.rest ?? []),
  ]);
}

function yamlOf(profile: ProfileOverrides): string {
  const document = new Document({ profile }, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).trimEnd();
}

export const profile: Run<{ wiki?: string; yaml?: boolean }> = ([address], options) => {
  if (address && options.wiki) throw new UsageError("Give a wiki's address or --wiki, not both.");
  const adjust = address ? withOnlyWiki('profile', address) : (config: Config): Config => config;
  // Whatever stops the command is thrown and printed, so the warning about it would only repeat that.
  const reporter = { ...terminalReporter(), warn: () => {}, alarm: () => {} };
  return withContext(
    options,
    { store: 'scratch', interactive: true, contact: true, adjust, reporter },
    async (context): Promise<ExitStatus> => {
      const wiki = context.wikis.get(chosenWiki(context.config, options.wiki).id);
      await wiki.login();
      const [site, messages] = [await wiki.site(), await wiki.messages()];
      say(`Reading the templates of ${site.name}. Nothing is saved.`);
      const learned = await learnProfile(wiki.config, wiki.query);
      const config = asOverrides(learned.profile);
      const parts = partsOf(learned, wiki.config.profile);
      const examples = examplesOf(learned.profile, wiki.botName, wiki.now());
      const summary = await editSummary(wiki, examples.find(({ changes }) => changes.length > 0)?.changes ?? []);
      if (options.json) {
        const shown = examples.map(({ changes: _, ...example }) => example);
        printJson({
          wiki: wiki.id,
          language: site.language,
          messages: messages.language,
          examples: shown,
          summary,
          parts,
          profile: config,
        });
      } else if (options.yaml) print(yamlOf(config));
      else {
        const read = learned.lessons
          ? `, learned from the wiki and ${learned.lessons.survey.articles} of its articles`
          : '';
        const lines = [
          `${site.name} (${site.language})${read}`,
          ...exampleLines(examples),
          ...['', 'An edit summary:', `    ${summary}`],
          ...['', 'The parts, and where each was learned:', ...partLines(parts)],
        ];
        print(lines.map(oneLine).join('\n'));
      }
      if (messages.language === 'zxx' && !wiki.config.messages)
        say(
          `There are no messages in "${site.language}", so summaries and logs use signs. Set "summary", "messages" or "language" to word them: see docs/languages.md.`,
        );
      return 0;
    },
  );
};
