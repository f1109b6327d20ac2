import path from 'node:path';
import { stateOptions } from '../../core/codegen/loads';
import { incrementsOf } from '../../core/pipeline/full-refresh';
import { writtenId } from '../../core/pipeline/model/load-step';
import { PlainError } from '../../core/run/failure';
import type { StateOutcome, StepMark } from '../../core/run/load-state';
import { listed } from '../../core/text/spelling';
import { refuseUnclearEdit, stateOutcomeOf, type StateRequest } from '../jobs/job-state';
import { failedResult } from '../jobs/run-script';
import type { Observer } from '../system/observer';
import { planRun, type PlannedStep } from './plan-run';
import { runStep } from './run-step';
import { StepClusters, type LeaseFactory } from './step-clusters';

/** The state of each step that loads incrementally, with the cluster and the values that a run would give it. */
export async function pipelineState(
  leaseFactory: LeaseFactory,
  request: StateRequest,
  observer: Observer,
): Promise<StateOutcome> {
  const file = path.resolve(request.file);
  const clusters = new StepClusters(leaseFactory, new Set());
  try {
    const plan = await planRun(file, request);
    const marks: StepMark[] = [];
    for (const planned of chosenSteps(path.basename(file), plan.steps, request)) {
      const { id, job } = planned.step;
      const options = job && stateOptions(job.job, request.edit);
      const run = { ...plan, file, runId: 'manual', commitTag: '', options };
      const result = await clusters.use(planned, (lease) => runStep(lease, planned, run, observer));
      const outcome = stateOutcomeOf(result, request.edit);
      if (outcome.status === 'cancelled') return outcome;
      if (outcome.status === 'failed')
        return {
          ...outcome,
          error: { ...outcome.error, node: id, location: { node: writtenId(planned.step), path: [] } },
        };
      marks.push(...outcome.marks.map((mark) => ({ step: id, ...mark })));
    }
    const [warning] = (await clusters.releaseAllBut([], observer)).warnings;
    if (warning) throw new PlainError('cluster', warning);
    return { status: 'succeeded', marks };
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  } finally {
    await clusters.releaseAllBut([], observer);
  }
}

/** An edit is of one step, which a source's id may be enough to tell. */
function chosenSteps(name: string, all: PlannedStep[], { step: wanted, edit = {} }: StateRequest): PlannedStep[] {
  const { source, ...change } = edit;
  const idsOf = (steps: PlannedStep[]): string =>
    listed(
      steps.map(({ step }) => step.id),
      'or',
    );
  const loading = all.filter(({ step }) => incrementsOf(step).length > 0);
  const named = loading.filter(({ step }) => wanted === undefined || [step.id, writtenId(step)].includes(wanted));
  if (named.length === 0 && loading.length > 0)
    throw new PlainError('job', `${name} has no step "${wanted}" with an incremental source. Use ${idsOf(loading)}.`);
  const chosen = named.filter(({ step }) => source === undefined || incrementsOf(step).includes(source));
  if (chosen.length > 1 && Object.values(change).some((value) => value !== undefined))
    throw new PlainError('job', `Several steps of ${name} have a state. Name one with --step: ${idsOf(chosen)}.`);
  refuseUnclearEdit(
    name,
    (chosen.length > 0 ? chosen : named).flatMap(({ step }) => incrementsOf(step)),
    edit,
  );
  return chosen;
}
