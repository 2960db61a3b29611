import { codeOf } from '../core/errors.ts';
import type { AlarmName, Reporter } from '../core/reporter.ts';
import { oneLine, shorten } from '../core/text.ts';
import { HOUR, isoSecond, MINUTE } from '../core/time.ts';
import type { Backend } from '../jobs/context.ts';
import { Http } from '../web/http/client.ts';

export const WEBHOOK_SECRET = 'CITEKEEPER_ALARM_WEBHOOK';

const QUIET_AFTER_SUCCESS = 6 * HOUR;
const QUIET_AFTER_FAILURE = 5 * MINUTE;

export interface WebhookReporter extends Reporter {
  /** Resolves once every alarm raised so far has been posted, or has failed to be. */
  flush(): Promise<void>;
}

type Surroundings = Pick<Backend, 'config' | 'secrets' | 'clock'>;

/** Alarms quote strangers' titles and URLs, which must not become mentions or links in a chat. */
const inert = (text: string): string =>
  oneLine(text).replaceAll('<', '‹').replaceAll('>', '›').replaceAll('@', '@\u200b');

async function post(
  { config, secrets, clock }: Surroundings,
  name: AlarmName,
  message: string,
): Promise<string | undefined> {
  const url = await secrets.get(WEBHOOK_SECRET);
  if (!url) return undefined;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return 'it is not a web address';
  // Slack and Mattermost show `text`; Discord shows `content`, of 2,000 characters at most.
  const text = shorten(inert(`Citekeeper alarm (${name}): ${message}`), 1900);
  const body = JSON.stringify({ alarm: name, message, at: isoSecond(clock.now()), text, content: text });
  const http = new Http({ ...config.network, contact: config.contact });
  try {
    const headers = { 'content-type': 'application/json' };
    const reply = await http.open(url, { trusted: true, method: 'POST', redirects: 0, headers, body });
    reply.discard();
    return reply.status < 300 ? undefined : `it answered HTTP ${reply.status}`;
  } finally {
    await http.close();
  }
}

/** Also posts alarms to the address in `CITEKEEPER_ALARM_WEBHOOK`, if there is one: each name once in six hours. */
export function withAlarmWebhook(inner: Reporter, surroundings: Surroundings): WebhookReporter {
  const { clock } = surroundings;
  const quietUntil = new Map<AlarmName, number>();
  let posted = Promise.resolve();
  return {
    info: (message, fields) => inner.info(message, fields),
    warn: (message, fields) => inner.warn(message, fields),
    event: (outcome) => inner.event(outcome),
    alarm(name, message) {
      inner.alarm(name, message);
      if (clock.now() < (quietUntil.get(name) ?? 0)) return;
      quietUntil.set(name, clock.now() + QUIET_AFTER_SUCCESS);
      posted = posted.then(async () => {
        // An error's own message may quote the address, which is a secret.
        const failure = await post(surroundings, name, message).catch((error: unknown) => codeOf(error) ?? 'no answer');
        if (!failure) return;
        quietUntil.set(name, clock.now() + QUIET_AFTER_FAILURE);
        inner.warn(`The alarm was not posted to ${WEBHOOK_SECRET}: ${failure}`);
      });
    },
    flush: () => posted,
  };
}
