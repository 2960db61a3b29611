import { z } from 'zod';
import { PART_VARIABLE } from '../lib/app/aws/deployment.ts';
import { scheduledFeatures, tick } from '../lib/app/aws/schedule.ts';
import { examine } from '../lib/app/doctor.ts';
import { pipelineFeatures } from '../lib/app/features.ts';
import { STAGES } from '../lib/config/aws.ts';
import { SECOND } from '../lib/core/time.ts';
import { lambdaHandler } from './runtime/invocation.ts';
import { stageHandler } from './runtime/stage-handler.ts';
import { emit } from './runtime/telemetry.ts';

// The schedule, the doctor and the stages need nearly the same code, so they share one bundle.

const schedule = lambdaHandler(
  {
    build: (context) => ({ context, features: scheduledFeatures(context, emit) }),
    windDown: 25 * SECOND,
    migrates: true,
    whileUpgrading() {},
  },
  ({ context, features }, _event, deadline) => deadline.bound(tick(context, features, deadline.stop, emit)),
);

// The operator has often just changed a secret, so nothing is kept from one call to the next.
const doctor = lambdaHandler({ build: (context) => context, windDown: 0, fresh: true }, (context, _event, deadline) =>
  deadline.bound(examine(context, pipelineFeatures)),
);

const part = z.enum([...STAGES, 'schedule', 'doctor']).parse(process.env[PART_VARIABLE]);

export const handler =
  part === 'schedule' || part === 'doctor' ? { schedule, doctor }[part] : stageHandler(part, pipelineFeatures);
