import { statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunParam } from '../../core/model/run-params';
import { dependsOn } from '../../core/pipeline/model/order';
import { PIPELINE_SUFFIX } from '../../core/pipeline/model/pipeline';
import { pauseAfter } from '../../core/pipeline/retry/automatic-retry';
import { entriesOf, leftovers } from '../../core/pipeline/retry/journal';
import { definitionOf } from '../../core/pipeline/retry/provenance';
import { isInDoubt } from '../../core/pipeline/retry/write-once';
import type { RunRecord, StepRecord } from '../../core/run/record';
import { NEW_RESULT, wentWell, withUpdate, type RunUpdate } from '../../core/run/result';
import { durationText } from '../../core/run/wording';
import { withoutSecrets, type Recording } from '../history/recording';
import { recordRefusal, refusalOf, type RunObserver } from '../jobs/run-job';
import { attributeStop, isShutdown } from '../system/shutdown';
import { Alerter } from './alerter';
import { beginRecording } from './begin-recording';
import { withPipelineLock } from './pipeline-lock';
import { planRun, stepRefusal, type PipelineRequest, type PlannedRun, type PlannedStep } from './plan-run';
import { runStep } from './run-step';
import { startsPaidBy, StepClusters, type LeaseFactory } from './step-clusters';

export type { PipelineRequest };

export interface PipelineObserver extends RunObserver {
  /** A step has started, ended or been charged. `record` has every step of the run, those still to come too. */
  onStep?: (step: StepRecord, record: RunRecord) => void;
}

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
  const alerter = await Alerter.watching(file, request);
  const run = async (): Promise<RunRecord> => {
    const plan = await planRun(file, request);
    const recording = await beginRecording({ ...heading, name: plan.pipeline.name || heading.name }, plan);
    alerter?.began(recording.record);
    const clusters = new StepClusters(leaseFactory, startsPaidBy(plan));
    const record = await new PipelineRun(plan, recording, clusters, observer).run();
    return alerter?.ended(record, true) ?? record;
  };
  try {
    // A mistyped path must not leave a history folder behind.
    return await (statSync(file, { throwIfNoEntry: false })?.isFile() ? withPipelineLock(file, OVERLAP, run) : run());
  } catch (error) {
    // A retry belongs to the record of its run, which a refusal leaves as it is.
    const refusal = request.retry ? refusalOf(heading, error) : await recordRefusal(heading, error);
    return alerter?.ended(refusal, !request.retry) ?? refusal;
  }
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
        ? `The run was ${isShutdown(this.observer.signal) ? 'interrupted' : 'cancelled'} first.`
        : blocker && `It needs ${blocker.step.id}, which did not succeed.`;
      if (reason) await this.change(planned.step.id, planned.earlier ? { reason } : { status: 'skipped', reason });
      if (reason || !wentWell((await this.attemptWithRetries(planned, steps.slice(index))).status))
        stopped.push(planned);
      await this.release(this.observer.signal?.aborted ? [] : steps.slice(index + 1));
    }
    return this.recording.finish(attributeStop(this.outcome(stopped), this.observer.signal));
  }

  /** `remaining` are this step and those after it. */
  private async attemptWithRetries(planned: PlannedStep, remaining: PlannedStep[]): Promise<StepRecord> {
    const { id } = planned.step;
    const { signal } = this.observer;
    let last = await this.attempt(planned);
    for (let attempts = 1; ; attempts++) {
      const pause = signal?.aborted ? undefined : pauseAfter(planned.step, attempts, last);
      if (pause === undefined || !last.error) return last;
      const again = { ...planned, earlier: last };
      const refusal = stepRefusal(again, this.plan.period);
      if (refusal) {
        const message = `${last.error.message}\nIt was not tried again. ${refusal}`;
        return this.change(id, { error: { ...last.error, message } });
      }
      const reason = `Trying again in ${durationText(pause)}.`;
      this.notify({ type: 'log', text: `${last.error.message}\n${reason}` });
      await this.change(id, { reason });
      // A cluster that was lost, or never came up, must be started anew.
      if (last.error.kind !== 'job')
        await this.release(remaining.filter(({ cluster }) => cluster.name !== last.cluster));
      await sleep(pause * 1000, undefined, { signal }).catch(() => undefined);
      if (signal?.aborted) return this.change(id, { reason: null });
      last = await this.attempt(again, attempts + 1);
    }
  }

  private async attempt(planned: PlannedStep, attempts?: number): Promise<StepRecord> {
    const { id, layer } = planned.step;
    const { record } = this.recording;
    const carried = planned.earlier?.written ?? [];
    this.notify({ type: 'log', text: `== ${id} (${layer})` });
    const { subject, fingerprint, params, outputs } = planned.provenance;
    const begun: StepRecord = {
      ...this.step(id),
      ...NEW_RESULT,
      cluster: planned.cluster.name,
      cost: null,
      elapsed: 0,
      inDoubt: true,
      attempts,
      partlyWritten: undefined,
      maintained: undefined,
      subject,
      fingerprint,
      definition: definitionOf(planned.step),
    };
    const journalWith = (step: StepRecord): Partial<RunRecord> => ({
      journal: [...(record.journal ?? []), ...entriesOf(step, outputs)],
    });
    await this.change(id, { ...begun, written: carried }, journalWith(begun));
    const onUpdate = (update: RunUpdate): void => {
      this.notify(update);
      // Whoever retries a run that was killed needs to know what it had committed.
      if (update.type === 'written') void this.change(id, withUpdate(this.step(id), update));
      if (update.type === 'phase') void this.change(id, { reason: update.phase === 'running' ? null : update.message });
    };
    const run = { ...this.plan, file: record.file, runId: record.id, commitTag: begun.commitTag ?? '' };
    const used = Object.fromEntries(Object.entries(params).filter(([name]) => !isRunParam(name)));
    const started = performance.now();
    const result = await this.clusters.use(planned, async (lease) => ({
      ...(await runStep(lease, planned, run, { signal: this.observer.signal, onUpdate })),
      ...lease.secrets.hideIn({ params: withoutSecrets(used, this.plan.isSecret) }),
    }));
    const ended = { ...begun, ...result, inDoubt: isInDoubt(result), elapsed: (performance.now() - started) / 1000 };
    // Delta reports no rows for an append that it had already committed.
    const fresh = result.written.filter(
      ({ node, rows }) => rows !== 0 || !carried.some((event) => event.node === node),
    );
    const written = [...carried.filter(({ node }) => !fresh.some((event) => event.node === node)), ...fresh];
    return this.change(id, attributeStop({ ...ended, written }, this.observer.signal), journalWith(ended));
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
    const { steps, journal = [] } = this.recording.record;
    const left = leftovers(journal).join(', ');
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
            location: { node: first.instanceOf ?? first.id, path: [] },
          }
        : null,
      reason: !first && left ? `What an earlier attempt wrote to ${left} is still there.` : null,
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

  private async change(id: string, changes: Partial<StepRecord>, ofRun: Partial<RunRecord> = {}): Promise<StepRecord> {
    const changed = { ...this.step(id), ...changes };
    const saved = this.recording.save({
      ...ofRun,
      steps: this.recording.record.steps.map((step) => (step.id === id ? changed : step)),
    });
    this.observer.onStep?.(changed, this.recording.record);
    await saved;
    return changed;
  }
}
