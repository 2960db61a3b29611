import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { WEBHOOK_SECRET } from '../../app/alarm-webhook.ts';
import { PROXY_SECRET } from '../../app/aws/deployment.ts';
import { SsmSecrets } from '../../app/aws/ssm-secrets.ts';
import { clientsFor } from '../../app/aws/stack-backend.ts';
import { archiveKeys } from '../../config/secrets.ts';
import { UsageError } from '../../core/errors.ts';
import { decodeText } from '../../core/read-text.ts';
import type { ExitStatus, GlobalOptions, Run } from '../action.ts';
import { print, printJson, say } from '../output.ts';

/** The limit of a standard SSM parameter. */
const MAX_BYTES = 4096;
const NAME = /^CITEKEEPER_[A-Z0-9_]{1,80}$/;
const KNOWN = /_(PASSWORD|TOKEN|KEYS)$/;

function checkName(name = ''): string {
  if (NAME.test(name) && (KNOWN.test(name) || [PROXY_SECRET, WEBHOOK_SECRET].includes(name))) return name;
  // What was typed is not repeated: it may be the secret itself.
  throw new UsageError(
    `That is not the name of a secret. Names are CITEKEEPER_WIKI_<ID>_PASSWORD or _TOKEN, CITEKEEPER_WAYBACK_KEYS, CITEKEEPER_UPLOAD_KEYS, CITEKEEPER_IRC_PASSWORD, ${PROXY_SECRET} and ${WEBHOOK_SECRET}.`,
  );
}

async function withSecrets(
  { stack }: GlobalOptions,
  work: (secrets: SsmSecrets) => Promise<void>,
): Promise<ExitStatus> {
  if (!stack) throw new UsageError('Give --stack NAME. On this machine, secrets are environment variables.');
  const clients = await clientsFor(stack);
  await work(new SsmSecrets(clients.ssm, stack)).finally(() => clients.close());
  return 0;
}

/** Never an argument, which would stay in the shell's history and show in the list of processes. */
async function readValue(name: string): Promise<string> {
  if (!process.stdin.isTTY) return decodeText(await buffer(process.stdin), 'Standard input');
  process.stderr.write(`${name} (not shown): `);
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  return terminal.question('').finally(() => {
    terminal.close();
    say('');
  });
}

export const setSecret: Run<object> = ([given], options) => {
  const name = checkName(given);
  return withSecrets(options, async (secrets) => {
    const value = (await readValue(name)).trim();
    if (!value) throw new UsageError(`No value was given for ${name}. Type it at the prompt, or pipe it in.`);
    if (/[\r\n]/.test(value) || Buffer.byteLength(value) > MAX_BYTES) {
      throw new UsageError(`${name} must be one line of 4 kB at most.`);
    }
    if (name === 'CITEKEEPER_WAYBACK_KEYS' || name === 'CITEKEEPER_UPLOAD_KEYS') {
      await archiveKeys({ get: async () => value }, name);
    }
    await secrets.set(name, value);
    say(`Stored ${name}. Test it with "citekeeper doctor --stack ${options.stack}".`);
  });
};

export const listSecrets: Run<object> = (_, options) =>
  withSecrets(options, async (secrets) => {
    for await (const name of secrets.names()) {
      if (options.json) printJson({ name });
      else print(name);
    }
  });

export const deleteSecret: Run<object> = ([given], options) => {
  const name = checkName(given);
  return withSecrets(options, async (secrets) => {
    say((await secrets.delete(name)) ? `Deleted ${name}.` : `${name} was not set.`);
  });
};
