import type { Calendar, CitationStyle, Profile } from '../../wikitext/profiles/profile.ts';
import type { DateWords } from './calendar.ts';
import type { Habits } from './habits.ts';
import type { Survey } from './survey.ts';
import type { Trials } from './trials.ts';
import type { Twins } from './twins.ts';

/** What has been gathered of a wiki before its templates are fitted. */
export interface Lessons {
  /** The shipped profile of the wiki's language. */
  own: Profile | undefined;
  /** The shipped profiles, that one first, or else the English. */
  models: Profile[];
  twins: Twins;
  survey: Survey;
  /** Of all its citation templates together. */
  habits: Habits;
  calendar: Calendar;
  dateWords: DateWords;
  /** The wiki's own words for yes and no. */
  answers: { live: string; dead: string }[];
  /** Without it nothing is rendered, and a template is taken at its word. */
  trials: Trials | undefined;
}

export const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export const stylesOf = (profiles: Profile[]): CitationStyle[] =>
  profiles.flatMap(({ citations }) => Object.values(citations));
