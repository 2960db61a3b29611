import { expect, it, onTestFinished } from 'vitest';
import { editSummary } from '../../lib/citations/summary.ts';
import { DAY } from '../../lib/core/time.ts';
import { Messages } from '../../lib/messages/messages.ts';
import { cite, startWorld } from '../citations/world.ts';
import { logKeeper } from '../reports/wiki-log-scenario.ts';
import { startWiki } from '../stand-ins/wiki.ts';
import { testContext } from '../support/context.ts';
import { SimulatedClock } from '../support/simulated-clock.ts';
import { accessTo } from '../support/test-wiki.ts';
import { ENGLISH_WORD } from './english.ts';

/** What a reader sees, without the titles that links lead to. */
const shown = (text = '') => text.replace(/\[\[[^|\]]*\|/g, '').replace(/^\{\|.*/gm, '');

async function wikiIn(language: string, clock = new SimulatedClock()) {
  const wiki = await startWiki({ language, clock });
  onTestFinished(wiki.close);
  return wiki;
}

it.each([
  [{}, 'Rescued 1 dead link (Citekeeper: [[User:LinkBot|about this bot]], [[User talk:LinkBot|report a wrong edit]], '],
  [
    { summary: 'Bot: $changes ([[Project:Bots/7|approved]])' },
    'Bot: Rescued 1 dead link ([[Project:Bots/7|approved]]) (Citekeeper: ',
  ],
  [{ summary: '[[Project:Bots/7|Task 7]]' }, '[[Project:Bots/7|Task 7]]: Rescued 1 dead link (Citekeeper: '],
  [{ reportPage: 'Project:Bot errors' }, '[[Project:Bot errors|report a wrong edit]]'],
  [{ language: 'de' }, '1 toten Link mit Archivversion versehen (Citekeeper: '],
])('words a summary under %o', async (settings, expected) => {
  const context = testContext({ wikis: accessTo(await wikiIn('en'), { mode: 'preview', ...settings }).wikis });
  onTestFinished(() => context.http.close());
  expect(await editSummary(context.wikis.get('test'), [{ url: 'a', actions: ['rescued'] }])).toContain(expected);
});

it('keeps the links at the end of the longest summary', async () => {
  const context = testContext({
    wikis: accessTo(await wikiIn('el'), { mode: 'preview', summary: 'x'.repeat(250) }).wikis,
  });
  onTestFinished(() => context.http.close());
  const actions = [
    'archived',
    'rescued',
    'tagged',
    'untagged',
    'revived',
    'repaired',
    'converted',
    'metadata',
  ] as const;
  const summary = await editSummary(context.wikis.get('test'), [{ url: 'a', actions }]);
  expect(summary).toMatch(/… \(Citekeeper: .*\/Shutoff\|[^\]]+\]\]\)$/);
  expect(summary).toHaveLength(500);
});

it.each(['it', 'fi'])('keeps its logs on a wiki in %s with no English', async (language) => {
  const clock = new SimulatedClock();
  const wiki = await wikiIn(language, clock);
  const { context, record, work, title } = logKeeper(wiki, clock);
  await record({ reason: 'The citation already has an archive' });
  await record({ name: 'edited', reason: 'Archived 1 link', details: { revisionId: 1, actions: ['archived'] } });
  await work();
  await context.http.close();
  for (const page of [title(), 'User:LinkBot/Logs', 'User:LinkBot/Stats']) {
    const [{ comment } = { comment: 'Not written at all' }] = await wiki.history(page);
    expect(shown(`${await wiki.text(page)} ${comment}`)).not.toMatch(ENGLISH_WORD);
  }
  expect(await wiki.text(title())).toContain(new Messages(language === 'it' ? 'it' : 'zxx').text('outcome-skipped'));
});

it('answers requests in the wiki’s language', async () => {
  const world = await startWorld({ requests: true, language: 'pl' });
  onTestFinished(async () => void (await world.close()));
  const polish = new Messages('pl');
  const url = world.publish('/a');
  await world.wiki.edit('Port', cite(url));
  await world.wiki.edit('Zamek', `{{nobots}}${cite(url)}`);
  world.clock.advance(DAY);
  const page = 'User:LinkBot/Requests';
  await world.wiki.edit(
    page,
    `* [[Port]]\n* [[Zamek]]\n* [[Brak]]\n* ${polish.text('request-works')}: ${url}\n* ${url}`,
  );
  await world.watch();
  const answers = (await world.wiki.text(page))!.split('\n').filter((line) => line.startsWith('*:'));
  const expected = [
    polish.text('answer-looked', 1),
    polish.text('cause-closed'),
    polish.text('cause-missing'),
    polish.text('answer-alive', '|').split('|')[0]!,
    polish.text('request-bad'),
  ];
  expect(answers).toEqual(expected.map((text) => expect.stringContaining(text)));
  const summaries = (await world.botEdits(page)).map(({ comment }) => comment);
  expect(shown([...answers, ...summaries].join(' '))).not.toMatch(ENGLISH_WORD);
});
