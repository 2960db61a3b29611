import { describe, expect, it } from 'vitest';
import { dateWordsOf, learnCalendar } from '../../lib/wiki/profile/calendar.ts';
import { habitsOf } from '../../lib/wiki/profile/habits.ts';
import { noteSeen } from '../../lib/wiki/profile/note-uses.ts';
import { surveyOf } from '../../lib/wiki/profile/survey.ts';
import { plain } from '../../lib/wikitext/profiles/plain.ts';
import { A, ref, U } from '../wikitext/support.ts';

const surveyed = (...footnotes: string[]) => surveyOf([footnotes.map(ref).join('')], ['Template']);

it.each([
  ['fi', ['3. toukokuuta 2010', '21. tammikuuta 2012'], 'D. MMMM YYYY'],
  ['hu', ['2010. május 3.', '2012. január 21.'], 'YYYY. MMMM D.'],
  ['ko', ['2010년 5월 3일', '2012년 1월 21일'], 'YYYY년 M월 D일'],
  ['vi', ['ngày 3 tháng 5 năm 2010', 'ngày 21 tháng 1 năm 2012'], 'ngày D tháng M năm YYYY'],
  ['cs', ['03.05.2010', '21.01.2012'], 'DD.MM.YYYY'],
  // Either number could be the day.
  ['cs', ['3/5/2010', '1/2/2012'], 'YYYY-MM-DD'],
  ['da', ['April 14, 2015', 'August 3, 2012'], 'YYYY-MM-DD'],
  ['el', ['3 May 2010', '21 January 2012'], 'YYYY-MM-DD'],
  ['cs', ['3 spam.example 5 2010', '21 spam.example 1 2012'], 'YYYY-MM-DD'],
])('in %s, %s are written as %s', (language, dates, format) => {
  expect(learnCalendar(dates, dateWordsOf(language, new Map())).dateFormats[0]).toBe(format);
});

describe('a date parameter', () => {
  const habits = (...params: string[]) => habitsOf(surveyed(...params.map((own) => `{{a|u=${U}|${own}}}`)).uses, plain);

  it('is told by the snapshot and by the other dates', () => {
    const citations = [`k=${A}|x=2015-03-04|y=2015-03-04|z=2009-01-02`, 'y=2012-01-05|z=2011-08-09', 'y=2013-01-05'];
    expect(habits(...citations)).toMatchObject({
      archiveUrl: ['k'],
      archiveDate: ['x'],
      accessDate: ['y'],
      date: ['z'],
    });
  });

  it.each(['archive-date', 'x'])('is no publication date for being wrong beside its archive: %s', (name) => {
    const citations = [`k=${A}|${name}=2008-01-02|y=2016-01-05`, `k=${A}|${name}=2009-01-02|y=2017-01-05`];
    expect(habits(...citations).date).toEqual([]);
  });
});

it('takes no parameter for the archive’s that holds a snapshot of something else', () => {
  expect(habitsOf(surveyed(`{{a|u=${U}|video=${A}/talk}}`).uses, plain).archiveUrl).toEqual([]);
});

it('takes a timestamp for an archive, but not in a parameter that is a date elsewhere', () => {
  const { uses } = surveyed(`{{a|u=${U}|k=20110725154706}}`, `{{Wayback|url=${U}|date=20110725154706}}`);
  expect(habitsOf(uses, plain).stamps).toEqual(['k']);
});

describe('a template is taken for a note', () => {
  const signed = (name: string) => `[${U} T]{{${name}|pvm=2019-05|bot=InternetArchiveBot}}`;

  it('where its uses show that', () => {
    const survey = surveyed(
      signed('rikki'),
      `[${U} T]{{lähde?|pvm=2019-05}}`,
      `[${U} T] {{en}}`,
      `[${U} T] {{arkisto|${A}}}`,
    );
    expect([noteSeen(survey, 'deadTag')?.name, noteSeen(survey, 'archiveLink')?.name]).toEqual(['rikki', 'arkisto']);
  });

  it('not where its other uses disagree', () => {
    const others = [`[${U} T]{{lähde|pvm=2019-05}}`, `{{viite|url=${U}}}`];
    const survey = surveyed(signed('lähde'), `[${U} T] {{viite|url=${A}}}`, ...others, ...others);
    expect([noteSeen(survey, 'deadTag'), noteSeen(survey, 'archiveLink')]).toEqual([undefined, undefined]);
  });

  it('not where it mostly stands by no link', () => {
    expect(noteSeen(surveyed(signed('lähde'), 'Väite.{{lähde}}', 'Väite.{{lähde}}'), 'deadTag')).toBeUndefined();
  });

  it('not on the word of one article among many', () => {
    expect(noteSeen(surveyOf([ref(signed('rikki')).repeat(9), ...Array(40).fill('')], []), 'deadTag')).toBeUndefined();
  });
});
