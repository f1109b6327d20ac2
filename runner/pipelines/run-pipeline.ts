import { statSync } from 'node:fs';
import path from 'node:path';
import { readJob } from '../../core/model/job';
import { dependsOn } from '../../core/pipeline/model/order';
import { PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import type { RunRecord, StepRecord } from '../../core/run/record';
import { NEW_RESULT, wentWell, withUpdate, type RunUpdate } from '../../core/run/result';
import { secretParamsOf } from '../../core/params/secret-params';
import { readRunLog } from '../history/history';
import { newRecord, Recording } from '../history/recording';
import { recordRefusal, type RunObserver } from '../jobs/run-job';
import { withPipelineLock } from './pipeline-lock';
import { planRun, type PipelineRequest, type PlannedRun, type PlannedStep } from './plan-run';
import { runStep } from './run-step';
import { startsPaidBy, StepClusters, type LeaseFactory } from './step-clusters';

export type { PipelineRequest };

export interface PipelineObserver extends RunObserver {
  /** A step has started, ended or been charged. `record` has every step of the run, those still to come too. */
  onStep?: (step: StepRecord, record: RunRecord) => void;
}

const NOT_STARTED = 'It has not started.';
const OVERLAP = 'This pipeline is already running. Wait for that run to end, or cancel it.';

/** Runs a pipeline, from linting it to recording the result. It never rejects. */
export async function runPipeline(
  leaseFactory: LeaseFactory,
  request: PipelineRequest,
  observer: PipelineObserver,
): Promise<RunRecord> {
  const file = path.resolve(request.file);
  const heading = {
    kind: 'pipeline',
    file,
    name: path.basename(file, PIPELINE_SUFFIX),
    cluster: request.cluster ?? '',
    params: {},
  } as const;
  const run = async (): Promise<RunRecord> => {
    const plan = await planRun(file, request);
    const main = plan.steps.find(({ step }) => !step.cluster)?.cluster.name ?? plan.pipeline.cluster ?? 'local';
    const judges = plan.steps.map(({ step }) => secretParamsOf(step.job?.job ?? readJob({})));
    const fresh = newRecord(
      {
        ...heading,
        name: plan.pipeline.name || heading.name,
        cluster: main,
        params: plan.params,
      },
      (name) => judges.some((isSecret) => isSecret(name)),
    );
    return new PipelineRun(
      plan,
      await begin({ ...fresh, typedParams: plan.typedParams }, plan),
      new StepClusters(leaseFactory, startsPaidBy(plan)),
      observer,
    ).run();
  };
  try {
    // A mistyped path must not leave a history folder behind.
    return await (statSync(file, { throwIfNoEntry: false })?.isFile() ? withPipelineLock(file, OVERLAP, run) : run());
  } catch (error) {
    return recordRefusal(heading, error);
  }
}

/** A retry goes on in the record of its run: the steps that succeeded stay, with their cost, and the others start anew. */
async function begin(fresh: RunRecord, { steps, retried }: PlannedRun): Promise<Recording> {
  const waiting = steps.map(({ step, cluster, earlier }): StepRecord =>
    // What an attempt wrote must stay on record until another has taken its place.
    earlier
      ? { ...earlier, status: earlier.status === 'running' ? 'interrupted' : earlier.status }
      : { ...NEW_RESULT, id: step.id, cluster: cluster.name, cost: null, status: 'skipped', reason: NOT_STARTED },
  );
  if (!retried) return Recording.begin({ ...fresh, steps: waiting });
  const log = await readRunLog(retried);
  const all = retried.steps.map((step) => waiting.find(({ id }) => id === step.id) ?? step);
  const recording = await Recording.begin({ ...fresh, id: retried.id, startedAt: retried.startedAt, steps: all });
  recording.writeLog(`${log}Retrying.`);
  return recording;
}

class PipelineRun {
  private readonly warnings: string[] = [];

  constructor(
    private readonly plan: PlannedRun,
    private readonly recording: Recording,
    private readonly clusters: StepClusters,
    private readonly observer: PipelineObserver,
  ) {}

  async run(): Promise<RunRecord> {
    const { steps } = this.plan;
    const stopped: PlannedStep[] = [];
    this.observer.onRecorded?.(this.recording.record);
    for (const [index, planned] of steps.entries()) {
      const blocker = stopped.find(({ step }) => dependsOn(planned.step, step));
      const reason = this.observer.signal?.aborted
        ? 'The run was cancelled.'
        : blocker && `It needs ${blocker.step.id}, which did not succeed.`;
      if (reason) await this.change(planned.step.id, planned.earlier ? { reason } : { status: 'skipped', reason });
      if (reason || !wentWell((await this.attempt(planned)).status)) stopped.push(planned);
      await this.release(this.observer.signal?.aborted ? [] : steps.slice(index + 1));
    }
    return this.recording.finish(this.outcome(stopped));
  }

  private async attempt(planned: PlannedStep): Promise<StepRecord> {
    const { id, layer } = planned.step;
    const { record } = this.recording;
    const carried = planned.earlier?.written ?? [];
    this.notify({ type: 'log', text: `== ${id} (${layer})` });
    await this.change(id, { ...NEW_RESULT, cluster: planned.cluster.name, cost: null, written: carried });
    const onUpdate = (update: RunUpdate): void => {
      this.notify(update);
      // Whoever retries a run that was killed needs to know what it had committed.
      if (update.type === 'written') void this.change(id, withUpdate(this.step(id), update));
      if (update.type === 'phase') void this.change(id, { reason: update.phase === 'running' ? null : update.message });
    };
    const run = { ...this.plan, file: record.file, runId: record.id };
    const result = await this.clusters.use(planned, (lease) =>
      runStep(lease, planned, run, { signal: this.observer.signal, onUpdate }),
    );
    // Delta reports no rows for an append that it had already committed.
    const fresh = result.written.filter(
      ({ node, rows }) => rows !== 0 || !carried.some((event) => event.node === node),
    );
    const written = [...carried.filter(({ node }) => !fresh.some((event) => event.node === node)), ...fresh];
    return this.change(id, { ...result, written });
  }

  private async release(remaining: PlannedStep[]): Promise<void> {
    const { costs, warnings } = await this.clusters.releaseAllBut(remaining, {
      onUpdate: (update) => this.notify(update),
    });
    for (const [id, cost] of costs) await this.change(id, { cost });
    for (const text of warnings) this.notify({ type: 'log', text });
    this.warnings.push(...warnings);
  }

  private outcome(stopped: PlannedStep[]): Partial<RunRecord> {
    const { steps } = this.recording.record;
    const first = stopped[0] && this.step(stopped[0].step.id);
    const where = first?.error?.node ? `${first.error.node}: ` : '';
    const charged = steps.flatMap(({ cost }) => cost ?? []);
    return {
      status: !first ? 'succeeded' : this.observer.signal?.aborted ? 'cancelled' : first.status,
      error: first?.error
        ? {
            ...first.error,
            message: where + first.error.message,
            node: first.id,
            location: { node: first.id, path: [] },
          }
        : null,
      seconds: steps.reduce((sum, { seconds }) => sum + seconds, 0),
      cost: charged.length > 0 ? charged.reduce((sum, cost) => sum + cost) : null,
      warning: this.warnings.join('\n') || null,
    };
  }

  private notify(update: RunUpdate): void {
    // The run's record keeps each step's events apart, in that step.
    if (update.type === 'log' || update.type === 'phase') this.recording.apply(update);
    this.observer.onUpdate?.(update);
  }

  private step(id: string): StepRecord {
    return this.recording.record.steps.find((step) => step.id === id) as StepRecord;
  }

  private async change(id: string, changes: Partial<StepRecord>): Promise<StepRecord> {
    const changed = { ...this.step(id), ...changes };
    const saved = this.recording.save({
      steps: this.recording.record.steps.map((step) => (step.id === id ? changed : step)),
    });
    this.observer.onStep?.(changed, this.recording.record);
    await saved;
    return changed;
  }
}
