import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf, UsageError } from '../core/errors.ts';

/** Sixteen times the largest page that MediaWiki takes. */
const MAX_BYTES = 32 * 1024 * 1024;

function refuseOver(size: number): void {
  if (size > MAX_BYTES) throw new Error('it is larger than 32 MB');
}

async function* standardInput(): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    refuseOver(size);
    yield chunk;
  }
}

/** Every byte that we do not change must come out again, so text that UTF-8 would alter is refused. `-` is standard input. */
export async function readWikitext(file: string): Promise<string> {
  try {
    if (file !== '-') refuseOver(statSync(file).size);
    const bytes = file === '-' ? await buffer(standardInput()) : readFileSync(file);
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not UTF-8 text, as wikitext is. Save it as UTF-8');
    return bytes.toString();
  } catch (error) {
    const name = file === '-' ? 'Standard input' : file;
    throw new UsageError(
      codeOf(error) === 'ENOENT' ? `${name} does not exist.` : `${name} cannot be read: ${messageOf(error)}`,
    );
  }
}
