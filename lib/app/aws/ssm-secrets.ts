import {
  DeleteParameterCommand,
  GetParameterCommand,
  PutParameterCommand,
  paginateGetParametersByPath,
  type SSMClient,
} from '@aws-sdk/client-ssm';
import type { Secrets } from '../../config/secrets.ts';
import { Cache } from '../../core/cache.ts';
import { messageOf } from '../../core/errors.ts';
import { MINUTE, systemClock } from '../../core/time.ts';
import { secretsPath } from './deployment.ts';

const KEEP = 5 * MINUTE;

function ifMissing(error: unknown): undefined {
  if (!(error instanceof Error && error.name === 'ParameterNotFound')) throw error;
  return undefined;
}

export async function readParameter(ssm: SSMClient, Name: string): Promise<string | undefined> {
  return (await ssm.send(new GetParameterCommand({ Name, WithDecryption: true })).catch(ifMissing))?.Parameter?.Value;
}

/** A stack's secrets, as SecureString parameters. */
export class SsmSecrets implements Secrets {
  private readonly cache = new Cache<Promise<string | undefined>>(systemClock, KEEP);
  private readonly path: string;

  constructor(
    private readonly ssm: SSMClient,
    stack: string,
  ) {
    this.path = secretsPath(stack);
  }

  get(name: string): Promise<string | undefined> {
    return this.cache.share(name, () => readParameter(this.ssm, this.path + name));
  }

  async set(name: string, Value: string): Promise<void> {
    const command = new PutParameterCommand({ Name: this.path + name, Value, Type: 'SecureString', Overwrite: true });
    await this.ssm.send(command).catch((error: unknown) => {
      // SSM quotes a value that it refuses.
      throw new Error(`${name} was not stored: ${messageOf(error).replaceAll(Value, '…')}`);
    });
  }

  /** Says whether there was such a secret. */
  async delete(name: string): Promise<boolean> {
    return Boolean(await this.ssm.send(new DeleteParameterCommand({ Name: this.path + name })).catch(ifMissing));
  }

  async *names(): AsyncGenerator<string> {
    for await (const page of paginateGetParametersByPath({ client: this.ssm }, { Path: this.path.slice(0, -1) })) {
      for (const { Name = '' } of page.Parameters ?? []) yield Name.slice(this.path.length);
    }
  }
}
