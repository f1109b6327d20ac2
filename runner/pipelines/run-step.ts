import path from 'node:path';
import { asText } from '../../core/syntax/json';
import { escapePlaceholders } from '../../core/syntax/placeholders';
import { compileStep, type StepRun } from '../../core/pipeline/compile-step';
import { incrementsOf } from '../../core/pipeline/full-refresh';
import type { RunResult } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { saveSeenMarks } from '../history/seen-marks';
import { failedResult, runJobScript } from '../jobs/run-script';
import type { Observer } from '../system/observer';
import type { PlannedRun, PlannedStep } from './plan-run';

/** Compiles one step and runs its script. It never rejects. */
export async function runStep(
  lease: Lease,
  { step, params: given, paramTexts, earlier }: PlannedStep,
  run: PlannedRun & Pick<StepRun, 'commitTag' | 'options'> & { file: string; runId: string },
  observer: Observer,
): Promise<RunResult> {
  const { pipeline, period, fullRefresh, file, runId, options } = run;
  const commitTag = escapePlaceholders(run.commitTag);
  const folder = path.dirname(file);
  const ownFile = asText(step.values.job ?? step.values.notebook);
  const stepFolder = ownFile ? path.dirname(path.resolve(folder, ownFile)) : folder;
  const params = { ...given, run_id: runId };
  try {
    const { job, script } = compileStep(step, { pipeline, folder, commitTag, period, params, earlier, options });
    const args = fullRefresh && incrementsOf(step).length > 0 ? ['--full-refresh'] : [];
    lease.secrets.learnFrom(step.job?.document.text ?? '', JSON.stringify(lease.cluster.profile));
    // A notebook gets its parameters as text, untouched by the command line's guess at their types.
    const result = await runJobScript(
      lease,
      { job, script, folder: stepFolder, params, paramTexts: step.notebook ? {} : paramTexts, args },
      observer,
    );
    // The sets of a `for_each` share one canvas, which could show only the last one's marks.
    if (step.job && !step.instanceOf)
      await saveSeenMarks(path.resolve(folder, ownFile), step.job.job, lease.cluster.name, result.marks);
    // The script of a query or a notebook reports under the step's own id, which is no node of a job.
    return step.job ? result : { ...result, error: result.error && { ...result.error, node: undefined } };
  } catch (error) {
    return failedResult(error);
  }
}
