import { notFound, type ViewerRequest } from './page.ts';
import { SERVED_FOLDERS } from './served-folders.ts';

export interface ServedFile {
  key: string;
  type: string;
  /** With a name, the file is a download. */
  name?: string;
}

/** Lambda answers with 6 MB at most, and base64 adds a third. */
export const MAX_LAMBDA_BODY = 4_000_000;

export const attachment = (name: string): string => `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"`;

export async function sendFile({ context, sign }: ViewerRequest, { key, type, name }: ServedFile): Promise<Response> {
  const gone = (): never => notFound('There is no such file. It may have been purged.');
  if (!SERVED_FOLDERS.some((folder) => key.startsWith(folder))) gone();
  const size = (await context.blobs.size(key)) ?? gone();
  const disposition = name ? attachment(name) : 'inline';
  if (sign && size > MAX_LAMBDA_BODY) {
    return new Response(null, { status: 302, headers: { location: await sign(key, { type, disposition }) } });
  }
  const headers = { 'content-type': type, 'content-disposition': disposition, 'content-length': String(size) };
  // The file is opened by the first read, so that HEAD leaves nothing open.
  const chunks = async function* (): AsyncGenerator<Uint8Array> {
    yield* (await context.blobs.get(key)) ?? [];
  };
  return new Response(ReadableStream.from(chunks()), { headers });
}

export function sendText(text: string): Response {
  return new Response(text, { headers: { 'content-type': 'text/plain; charset=utf-8' } });
}

/** A route that is no page: a file, a feed or plain text. */
export interface Download {
  path: string;
  send(visit: ViewerRequest): Promise<Response>;
}
