import { z } from 'zod';
import { profileSchema } from './profile.ts';
import { section } from './section.ts';
import { duration, flag, interval, listOf, oneOf, webAddress } from './values.ts';
import { languageSchema, messagesSchema, summarySchema } from './wording.ts';

export const TASKS = [
  'archive-live',
  'rescue-dead',
  'tag-dead',
  'metadata',
  'convert-bare',
  'rescue-old',
  'update-moved',
  'repair-archives',
] as const;

export type TaskName = (typeof TASKS)[number];

export const DEFAULT_TASKS: TaskName[] = ['archive-live', 'rescue-dead', 'tag-dead', 'metadata'];

/** The characters that MediaWiki allows in a page's title. */
export const TITLE: RegExp = /^[^|<>[\]{}\p{Cc}]+$/u;

const title = z.string().trim().regex(TITLE, 'must be the title of a page, without [[ ]]');

const requestsSchema = section({
  /** The default is `User:<bot>/Requests`. */
  page: title.optional(),
  groups: listOf(z.string()).default(['autoconfirmed']),
  perUserPerDay: z.int().min(1).default(10),
  perDay: z.int().min(1).default(100),
});

export const wikiSchema = section({
  id: z.coerce.string().regex(/^[a-z0-9][\w-]{0,39}$/i, 'must be a short name of letters, digits, - and _'),
  url: webAddress,
  mode: oneOf(['preview', 'archive', 'edit']).default('preview'),
  profile: profileSchema.prefault('auto'),
  username: z.string().trim().min(1).optional(),
  namespaces: listOf(z.int().min(0)).default([0]),
  links: oneOf(['references', 'all']).default('references'),
  wait: duration.prefault('48h'),
  editGap: duration.prefault('10s'),
  pageGap: duration.prefault('6h'),
  recheckEvery: interval.prefault('180d'),
  sweepEvery: interval.prefault(false),
  tasks: listOf(oneOf(TASKS)).default(DEFAULT_TASKS),
  maxEdits: z.int().min(0).optional(),
  /** The default is `User:<bot>/Shutoff`. */
  shutoffPage: title.optional(),
  /** The default is `User talk:<bot>`. */
  reportPage: title.optional(),
  summary: summarySchema.optional(),
  /** The default is the wiki's own. */
  language: languageSchema.optional(),
  messages: messagesSchema.optional(),
  requests: z.preprocess((value) => (value === true ? {} : value || undefined), requestsSchema.optional()),
  /** Lets a private wiki's links go to the public archives. */
  shareLinks: flag.default(false),
  media: flag.default(false),
  logs: flag.default(false),
}).refine((wiki) => wiki.mode !== 'edit' || wiki.username, {
  path: ['username'],
  message: 'is needed in edit mode. Make a bot password at Special:BotPasswords, and give its name, such as Bot@app',
});

export type WikiConfig = z.output<typeof wikiSchema>;
