import type { Job } from '../../core/job/job';
import type { ErrorLocation, Script } from '../../core/pyspark/script';
import type { RunError } from '../../core/run/events';
import { PlainError } from '../../core/run/failure';

export function compileToPySpark(_job: Job, _options: { folder: string }): Script {
  throw new PlainError('setup', 'This build has no compiler.');
}

export function locateError(_job: Job, _script: Script, _error: RunError): ErrorLocation | undefined {
  return undefined;
}
