import { StoreDamagedError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import type { Finding } from '../../jobs/feature.ts';
import type { GlobalOptions, Run } from '../action.ts';
import { print, printJson } from '../output.ts';
import { withContext } from '../session.ts';

const LABELS: Record<Finding['level'], string> = { ok: 'ok     ', warning: 'warning', failure: 'FAILED ' };

async function findingsOf(options: GlobalOptions): Promise<Finding[]> {
  if (options.stack) return (await import('../../app/aws/remote-doctor.ts')).examineStack(options.stack);
  const { examine } = await import('../../app/doctor.ts');
  const { pipelineFeatures } = await import('../../app/features.ts');
  const needs = { store: 'kept', verify: true, anyAddress: true } as const;
  return withContext(options, needs, (context) => examine(context, pipelineFeatures)).catch((error: unknown) => {
    if (!(error instanceof StoreDamagedError)) throw error;
    return [{ subject: 'store', level: 'failure', message: error.message }];
  });
}

export const doctor: Run<object> = async (_, options) => {
  const findings = await findingsOf(options);
  for (const finding of findings) {
    if (options.json) printJson(finding);
    else print(oneLine(`${LABELS[finding.level]} ${finding.subject}: ${finding.message}`));
  }
  return findings.some(({ level }) => level === 'failure') ? 1 : 0;
};
