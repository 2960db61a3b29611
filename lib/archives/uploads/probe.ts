import { messageOf } from '../../core/errors.ts';
import type { Finding } from '../../jobs/feature.ts';
import type { WebContext } from '../../web/context.ts';
import { lookUpItem } from './look-up.ts';
import { GET_UPLOAD_KEYS, uploadKeys } from './s3.ts';

const ANY_ITEM = 'citekeeper-doctor';

/** For `doctor`, where something is set to be uploaded. Only an upload would show whether the keys are accepted. */
export async function probeUploads(context: WebContext): Promise<Finding[]> {
  const subject = 'Uploads to archive.org';
  const { url, perDay } = context.config.uploads;
  try {
    const keys = await uploadKeys(context);
    if (!keys) return [{ subject, level: 'failure', message: `There are no keys. ${GET_UPLOAD_KEYS}` }];
    await lookUpItem(context, ANY_ITEM);
    if (keys === (await context.secrets.get('CITEKEEPER_WAYBACK_KEYS'))) {
      const message =
        'They use the Wayback keys, so a lock for uploading would stop captures too. Use a second account';
      return [{ subject, level: 'warning', message }];
    }
    return [{ subject, level: 'ok', message: `${url} answers, and keys are set. The cap is ${perDay} items a day` }];
  } catch (error) {
    return [{ subject, level: 'failure', message: messageOf(error) }];
  }
}
