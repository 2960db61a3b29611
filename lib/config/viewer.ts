import { z } from 'zod';
import { section } from './section.ts';
import { endpoint, flag } from './values.ts';

export const viewerSchema = section({
  /** Where people reach the viewer, if not on this machine. Links in chat and on the wiki start with it. */
  url: endpoint.optional(),
  /** On AWS, puts the viewer on the web. On one machine it only ever listens on 127.0.0.1. */
  public: flag.default(false),
  /** 0 takes any free port. */
  port: z.int().min(0).max(65_535).default(8642),
  /** Whether `watch` serves the viewer while it runs. */
  withWatch: flag.default(true),
  /** What the public viewer's HTTP API lets through. */
  requestsPerSecond: z.int().min(1).max(1000).default(2),
}).prefault({});
