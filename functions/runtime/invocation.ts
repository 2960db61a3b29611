import type { Context as LambdaContext } from 'aws-lambda';
import { openAwsBackend, proxyLogin } from '../../lib/app/aws/aws-backend.ts';
import { createClients } from '../../lib/app/aws/clients.ts';
import { DEPLOYMENT_VARIABLE, deploymentSchema } from '../../lib/app/aws/deployment.ts';
import { SsmSecrets } from '../../lib/app/aws/ssm-secrets.ts';
import { createContext } from '../../lib/app/context.ts';
import { environmentSecrets } from '../../lib/config/secrets.ts';
import type { Context } from '../../lib/context.ts';
import { SECOND, systemClock } from '../../lib/core/time.ts';
import { isUsable, migrate, readFormat } from '../../lib/migrations/migrate.ts';
import { logger, reporter } from './telemetry.ts';

const TIME_TO_ANSWER = 2 * SECOND;

export interface Deadline {
  /** Aborts when no new work should be begun. */
  stop: AbortSignal;
  /** Settles as the work does, or rejects just before Lambda would kill the function. */
  bound<Result>(work: Promise<Result>): Promise<Result>;
}

interface Connection<Built> {
  built: Built;
  /** Whether the data are in this release's format. */
  isUpgraded(stop: AbortSignal): Promise<boolean>;
  /** The proxy's login is built into the HTTP client, so a new one needs a new connection. */
  isCurrent(): Promise<boolean>;
  close(): void;
}

async function connect<Built>({
  build,
  migrates,
}: Pick<HandlerOptions<Built, unknown>, 'build' | 'migrates'>): Promise<Connection<Built>> {
  const deployment = deploymentSchema.parse(JSON.parse(process.env[DEPLOYMENT_VARIABLE] ?? '{}'));
  const clients = createClients();
  const secrets = deployment.noSecrets ? environmentSecrets({}) : new SsmSecrets(clients.ssm, deployment.name);
  const backend = await openAwsBackend(clients, deployment, secrets);
  const context = createContext({ ...backend, reporter, clock: systemClock, random: Math.random });
  const login = await proxyLogin(backend.config, secrets);
  let { format } = backend;
  return {
    built: build(context),
    async isUpgraded(stop) {
      if (migrates && (format.migration || !isUsable(format)))
        format = await migrate(context, { stop, hasStragglers: true });
      else if (!isUsable(format)) format = await readFormat(context.table, 'The data');
      return isUsable(format);
    },
    isCurrent: async () => (await proxyLogin(backend.config, secrets)) === login,
    // Work that overran is frozen, and thaws in a later invocation to find its requests timed out. It must
    // neither record that as a fact about a link nor go on to act, so it loses the table and the network.
    close() {
      backend.table.close();
      clients.close();
      void context.http.close();
    },
  };
}

export interface HandlerOptions<Built, Result> {
  /** Runs once for each warm environment, or for each invocation if `fresh`. */
  build(context: Context): Built;
  fresh?: boolean;
  /** How long before the function's timeout `deadline.stop` aborts. */
  windDown: number;
  /** This function brings the data of an earlier release to today's format. */
  migrates?: boolean;
  /** The answer until that is done. The default is an error. */
  whileUpgrading?(): Result;
}

function refuse(): never {
  throw new Error("The stack's data are being upgraded to this release's format. Try again in a few minutes.");
}

export function lambdaHandler<Built, Event, Result>(
  { build, fresh, windDown, migrates, whileUpgrading = refuse }: HandlerOptions<Built, NoInfer<Result>>,
  handle: (built: Built, event: Event, deadline: Deadline) => Promise<Result>,
): (event: Event, lambda: LambdaContext) => Promise<Result> {
  let warm: Connection<Built> | undefined;
  return async (event, lambda) => {
    logger.appendPersistentKeys({ request: lambda.awsRequestId });
    if (warm && (fresh || !(await warm.isCurrent()))) {
      warm.close();
      warm = undefined;
    }
    warm ??= await connect({ build, migrates });
    const connection = warm;
    const before = (margin: number): number => Math.max(0, lambda.getRemainingTimeInMillis() - margin);
    const stop = new AbortController();
    const timers = [setTimeout(() => stop.abort(), before(windDown))];
    const overrun = new Promise<never>((_, reject) => {
      const giveUp = (): void => {
        warm = undefined;
        reject(new Error('The work did not end before the deadline. It will be taken up again.'));
        connection.close();
      };
      timers.push(setTimeout(giveUp, before(TIME_TO_ANSWER)));
    });
    try {
      if (!(await Promise.race([connection.isUpgraded(stop.signal), overrun]))) return whileUpgrading();
      return await handle(connection.built, event, {
        stop: stop.signal,
        bound: (work) => Promise.race([work, overrun]),
      });
    } finally {
      for (const timer of timers) clearTimeout(timer);
    }
  };
}
