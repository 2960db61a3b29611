import {
  AMPLE_PROSE,
  type Block,
  isParagraph,
  type MainContent,
  partsOfTitle,
  readingLength,
} from '../html/main-content.ts';
import { memoize } from '../memoize.ts';
import {
  ABSENT,
  BARRIERS,
  COMMENTARY,
  CONDITION,
  ERROR_WORD,
  EXPIRED,
  PARKING_TEXT,
  SITE_GONE,
  SUBJECT,
} from './phrases.ts';
import { fold } from './words.ts';

export type Barrier = keyof typeof BARRIERS;

/**
 * What a site says where the content should be. `absent` does not say that it is the page that is missing, `number` is
 * a bare "404", and a `hint` is what an access barrier might say as well.
 */
export type MessageKind = 'missing' | 'absent' | 'number' | 'hint' | 'parked' | 'site-gone' | Barrier;

export interface PageMessage {
  kind: MessageKind;
  text: string;
  /** It is the title or the headline, and not a line of the text. */
  isHeading: boolean;
}

const MAX_MESSAGE = 600;
const MAX_OFFER = 200;
const MAX_SUBJECT = 140;
/** A message that comes after this many paragraphs is a remark in the text. */
const OPENING_PARAGRAPHS = 3;
const OPENING_BLOCKS = 30;
const ERROR_WORDS = new RegExp(ERROR_WORD.source, 'g');
/** Error pages say these as readily as outages do. */
const APOLOGY = /something went wrong|try again/g;

const withoutNoise = (text: string): string => text.replace(ERROR_WORDS, '').replace(/[^\p{L}\p{N}]/gu, '');

function absenceIn(sentence: string): 'missing' | 'absent' | 'number' | 'hint' | undefined {
  const absent = ABSENT.exec(sentence);
  if (!absent) {
    if (EXPIRED.test(sentence)) return 'hint';
    if (!/4[01]/.test(sentence) || !/^(?:404(?:page)?|410gone)$/.test(withoutNoise(sentence))) return undefined;
    return /\p{L}/u.test(sentence) ? 'missing' : 'number';
  }
  if (COMMENTARY.test(sentence) || CONDITION.test(sentence.slice(0, absent.index)) || sentence.endsWith('?'))
    return undefined;
  const rest = `${sentence.slice(0, absent.index)} ${sentence.slice(absent.index + absent[0].length)}`;
  if (readingLength(rest) > MAX_SUBJECT) return undefined;
  return withoutNoise(rest) === '' || SUBJECT.test(rest) ? 'missing' : 'absent';
}

function barrierIn(folded: string): Barrier | undefined {
  return (Object.keys(BARRIERS) as Barrier[]).find((barrier) => BARRIERS[barrier].test(folded));
}

/** What a title, a heading or a short paragraph announces, if anything. */
export const messageIn: (text: string) => MessageKind | undefined = memoize(kindOf);

function kindOf(text: string): MessageKind | undefined {
  if (text.length > MAX_MESSAGE) return undefined;
  const folded = fold(text).trim();
  if (PARKING_TEXT.test(folded) && text.length <= MAX_OFFER && !COMMENTARY.test(folded)) return 'parked';
  if (SITE_GONE.test(folded)) return 'site-gone';
  const sentences = folded.split(/(?<=[.!?]) (?=\D)/);
  const absences = sentences.map(absenceIn);
  const missing = sentences[absences.indexOf('missing')];
  // "Not available in your country" is no death.
  if (missing) return barrierIn(missing.replace(APOLOGY, '')) ?? 'missing';
  return barrierIn(folded) ?? absences.find(Boolean);
}

function openingOf(blocks: Block[]): Block[] {
  let paragraphs = 0;
  const end = blocks.findIndex((block) => isParagraph(block) && ++paragraphs > OPENING_PARAGRAPHS);
  return blocks.slice(0, end < 0 ? OPENING_BLOCKS : Math.min(end, OPENING_BLOCKS));
}

/** The messages that could be the page's main content: in its title, its headline or its opening. */
export function messagesOf({ title, headline, blocks, prose }: MainContent): PageMessage[] {
  // In "404 Not Found - what it means", the rest takes the message back, as a question does.
  const whole = COMMENTARY.test(fold(title)) ? [title] : partsOfTitle(title);
  const titleParts = whole.filter((part) => !(headline?.endsWith('?') && headline.includes(part)));
  // A lone "Log in" is a menu item.
  const lines = openingOf(blocks)
    .filter(({ text, level }) => level > 0 || blocks.length < 4 || /\d|. .+ |[^ -~]/.test(text))
    .filter(({ text }) => prose < AMPLE_PROSE || text.length <= MAX_SUBJECT);
  const messages: PageMessage[] = [];
  const note = (text: string, isHeading: boolean): void => {
    const kind = messageIn(text);
    if (kind) messages.push({ text, isHeading, kind });
  };
  for (const text of titleParts) note(text, true);
  for (const { text } of lines) note(text, text === headline);
  return messages;
}

export function isBarrier(kind: MessageKind): kind is Barrier {
  return kind in BARRIERS;
}

export function isBarrierBeyondApology(text: string): boolean {
  return barrierIn(fold(text).replace(APOLOGY, '')) !== undefined;
}
