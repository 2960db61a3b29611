import { onTestFinished } from 'vitest';
import { LinkChecker } from '../../lib/web/verdict/checker.ts';
import { type Site, serveSite } from '../stand-ins/web.ts';
import { interactive, testContext } from '../support/context.ts';

export async function setUp(answer: Site, settings = {}) {
  const server = await serveSite(answer);
  onTestFinished(server.close);
  const context = testContext(settings);
  return { ...server, context, checker: new LinkChecker(context), forPerson: new LinkChecker(interactive(context)) };
}
