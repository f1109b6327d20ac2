import { definitionOf } from '../../core/pipeline/retry/provenance';
import { isFinished } from '../../core/pipeline/retry/unfinished-run';
import { commitTagOf } from '../../core/pipeline/retry/write-once';
import type { StepRecord } from '../../core/run/record';
import { NEW_RESULT } from '../../core/run/result';
import { readRunLog } from '../history/history';
import { newRecord, Recording, type RunHeading } from '../history/recording';
import type { PlannedRun, PlannedStep } from './plan-run';

/** A retry goes on in the record of its run: the steps that are done stay, with their cost, and the others start anew. */
export async function beginRecording(heading: RunHeading, plan: PlannedRun): Promise<Recording> {
  const { cluster, params, defaults, typedParams, layers, fullRefresh, retry } = plan;
  const fresh = {
    ...newRecord({ ...heading, cluster, params, defaults, fullRefresh }, plan.isSecret),
    typedParams,
    layers,
  };
  if (!retry) {
    const steps = plan.steps.map((planned) => waiting(planned, commitTagOf(fresh.id, planned.step.id)));
    return Recording.begin({ ...fresh, steps, journal: [] });
  }
  const { id, stateFolder, startedAt, elapsed } = retry.run;
  const steps = retry.steps.map(({ current, earlier, isDone }): StepRecord => {
    // A new step may have the id of one that has left its commits behind.
    if (!earlier) return waiting(current, commitTagOf(id, current.step.id, fresh.id));
    if (isDone) return { ...earlier, definition: definitionOf(current.step) };
    // What an attempt wrote must stay on record until another has taken its place.
    if (isFinished(earlier)) return { ...waiting(current, earlier.commitTag), written: earlier.written };
    return { ...earlier, status: earlier.status === 'running' ? 'interrupted' : earlier.status };
  });
  const log = await readRunLog(retry.run);
  const ofRun = { id, stateFolder, startedAt, elapsed, retriedAt: fresh.startedAt };
  const recording = await Recording.begin({ ...fresh, ...ofRun, steps, journal: retry.journal });
  recording.writeLog(`${log}Retrying.`);
  return recording;
}

function waiting({ step, cluster, provenance }: PlannedStep, commitTag: string | undefined): StepRecord {
  const identity = {
    id: step.id,
    layer: step.layer,
    instanceOf: step.instanceOf?.step.id,
    subject: provenance.subject,
    commitTag,
  };
  return {
    ...NEW_RESULT,
    ...identity,
    cluster: cluster.name,
    cost: null,
    status: 'skipped',
    reason: 'It has not started.',
  };
}
