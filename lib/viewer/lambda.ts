import { GetObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { handle } from 'hono/aws-lambda';
import type { Context } from '../context.ts';
import { createViewer } from './app.ts';

/** Long enough for a browser to follow the redirect. A download that has begun is not cut off. */
const SIGNED_FOR_SECONDS = 300;

/** The public viewer, as a handler of HTTP API events. */
export function lambdaViewer(context: Context, s3: S3Client): ReturnType<typeof handle> {
  return handle(
    createViewer(context, {
      isPublic: true,
      sign(Key, { type, disposition }) {
        const Bucket = new URL(context.blobs.locate(Key)).hostname;
        const command = new GetObjectCommand({
          Bucket,
          Key,
          ResponseContentType: type,
          ResponseContentDisposition: disposition,
        });
        return getSignedUrl(s3, command, { expiresIn: SIGNED_FOR_SECONDS });
      },
    }),
  );
}
