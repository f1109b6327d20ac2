/** What a retry must run to leave the tables that one clean run of the pipeline, as it now stands, would leave. */
import { paramText } from '../../params/param-fields';
import { HIDDEN } from '../../params/secret-params';
import { PlainError } from '../../run/failure';
import type { JournalEntry, RunRecord, StepRecord } from '../../run/record';
import { writtenId, type LoadedStep } from '../model/load-step';
import { dependsOn } from '../model/order';
import { warehouseTable } from '../model/pipeline';
import { entriesOf, liveEntries, overwrites, placeText } from './journal';
import type { Provenance } from './provenance';
import { hasRun, isFinished } from './unfinished-run';
import { commitTagOf } from './write-once';

export interface CurrentStep {
  step: LoadedStep;
  provenance: Provenance;
}

export interface RetryPlan<Step> {
  layers: string[];
  /** The steps of those layers, in order. `earlier` lists as written only what the step would write again. */
  steps: { current: Step; earlier: StepRecord | undefined; isDone: boolean; hasRun: boolean }[];
  journal: JournalEntry[];
}

/** `all` are the pipeline's steps in the order in which they run. Throws where no retry is safe. */
export function planRetry<Step extends CurrentStep>(all: readonly Step[], run: RunRecord): RetryPlan<Step> {
  return new RetryPlanner(all, withJournal(run, all)).plan();
}

type JournalledRun = RunRecord & Required<Pick<RunRecord, 'layers' | 'journal'>>;

class RetryPlanner<Step extends CurrentStep> {
  private readonly steps: Step[];
  private readonly records: Map<Step, StepRecord>;
  private readonly live: JournalEntry[];
  private readonly toRun = new Set<Step>();
  /** For a step that was made from rows that have changed since, or will: the step that changes them. */
  private readonly outdatedBy = new Map<Step, Step>();

  constructor(
    private readonly all: readonly Step[],
    private readonly run: JournalledRun,
  ) {
    this.steps = all.filter(({ step }) => run.layers.includes(step.layer));
    this.records = matchRecords(all, run.steps);
    this.live = liveEntries(this.journal);
  }

  private get journal(): JournalEntry[] {
    return this.run.journal.filter(({ layer }) => this.run.layers.includes(layer));
  }

  plan(): RetryPlan<Step> {
    for (const current of this.steps) if (!this.isDone(current)) this.toRun.add(current);
    // To make one table anew outdates those that were made from it, which an earlier step may have to make anew.
    for (let size = -1; size !== this.toRun.size;) {
      size = this.toRun.size;
      this.spreadOutdated();
      for (const entry of this.live) if (!this.holds(entry) && !this.isGuarded(entry)) this.makeAnew(entry);
    }
    for (const entry of this.journal) if (!this.isGuarded(entry)) this.refuseLostAppend(entry);
    return {
      layers: this.run.layers,
      steps: this.steps.map((current) => {
        const record = this.records.get(current);
        return {
          current,
          earlier: record && this.asItNowCounts(current, record),
          isDone: !this.toRun.has(current),
          hasRun: record !== undefined && (hasRun(record) || this.entriesOf(current).length > 0),
        };
      }),
      journal: this.journal.map((entry) => ({ ...entry, outdated: !this.holds(entry) })),
    };
  }

  /** A step that had nothing to do gets another try, unless later steps have built on that. */
  private isDone(current: Step): boolean {
    const record = this.records.get(current);
    if (!record || !isFinished(record) || record.fingerprint !== current.provenance.fingerprint) return false;
    return (
      record.status === 'succeeded' || this.dependentsOf(current).some((other) => this.entriesOf(other).length > 0)
    );
  }

  /** Also through other steps, since one with nothing new may feed another with nothing new. */
  private dependentsOf(current: Step): Step[] {
    const reached = [current];
    for (const later of this.steps.slice(this.steps.indexOf(current) + 1))
      if (reached.some(({ step }) => dependsOn(later.step, step))) reached.push(later);
    return reached.slice(1);
  }

  /** A batch that has been loaded stays loaded, as it would between two runs, while only such loads write there. */
  private isGuarded({ guarded, place }: JournalEntry): boolean {
    const outputs = this.steps.flatMap(({ provenance }) => provenance.outputs);
    return guarded === true && outputs.every((output) => output.place !== place || output.guarded);
  }

  private spreadOutdated(): void {
    const turns = new Map([...this.records].map(([current, record]) => [current, this.run.steps.indexOf(record)]));
    for (const current of this.steps) {
      const ranLater = (other: Step): boolean => (turns.get(other) ?? -1) > (turns.get(current) ?? Infinity);
      const cause = this.all
        .slice(0, this.all.indexOf(current))
        .find((other) => (this.toRun.has(other) || ranLater(other)) && dependsOn(current.step, other.step));
      if (!cause) continue;
      this.outdatedBy.set(current, cause);
      this.toRun.add(current);
    }
  }

  /** Whether the pipeline would write the same rows to the same place now. */
  private holds(entry: JournalEntry): boolean {
    const owner = this.ownerOf(entry);
    if (entry.outdated || !owner || this.outdatedBy.has(owner)) return false;
    return owner.provenance.outputs.some(
      ({ node, place, fingerprint }) =>
        node === entry.node && place === entry.place && fingerprint === entry.fingerprint,
    );
  }

  /** Outdated rows must be gone before any step meets them. */
  private makeAnew(entry: JournalEntry): void {
    const { place } = entry;
    const writesHere = ({ provenance }: Step): boolean => provenance.outputs.some((output) => output.place === place);
    const owner = this.ownerOf(entry);
    if (entry.undoable && owner?.step.notebook && writesHere(owner)) return void this.toRun.add(owner);
    const first = this.steps.find((current) => writesHere(current) || current.step.reads.includes(place));
    // Any other place may be the same one under another spelling.
    if (!first && (warehouseTable(place) || entry.replaces !== null)) return;
    if (!first?.provenance.outputs.some((output) => overwrites(output, entry))) this.refuse(entry);
    this.toRun.add(first);
  }

  /** A step adds its rows once in a run, and so would not add them again to a table that has been made anew. */
  private refuseLostAppend(entry: JournalEntry): void {
    const owner = this.ownerOf(entry);
    if (!owner || !this.toRun.has(owner) || entry.replaces !== null || entry.undoable) return;
    const addsAgain = owner.provenance.outputs.some(
      ({ place, replaces }) => place === entry.place && replaces === null,
    );
    if (addsAgain && !(this.live.includes(entry) && this.holds(entry))) this.refuse(entry);
  }

  private asItNowCounts(current: Step, record: StepRecord): StepRecord {
    const { id, job } = current.step;
    const holding = this.entriesOf(current).filter((entry) => this.holds(entry));
    const written = record.written
      .map((event) => (job ? event : { ...event, node: id }))
      .filter((event) => !this.toRun.has(current) || holding.some(({ node }) => (node || id) === event.node));
    return { ...record, id, layer: current.step.layer, instanceOf: current.step.instanceOf?.step.id, written };
  }

  private ownerOf({ commitTag }: JournalEntry): Step | undefined {
    return this.steps.find((current) => this.records.get(current)?.commitTag === commitTag);
  }

  private entriesOf(current: Step): JournalEntry[] {
    const commitTag = this.records.get(current)?.commitTag;
    return this.run.journal.filter((entry) => entry.commitTag === commitTag);
  }

  private refuse(entry: JournalEntry): never {
    const owner = this.ownerOf(entry);
    const place = placeText(entry);
    const message =
      `In this run, ${owner?.step.id ?? entry.step} ${entry.certain ? 'has' : 'may have'} written to ${place}, ` +
      `and ${this.changeOf(owner)}. A retry cannot take that write back. Undo the change; ` +
      `or put ${place} back as it was, and run ${entry.layer} alone. Then retry.`;
    throw new PlainError('job', message, owner && { location: { node: writtenId(owner.step), path: [] } });
  }

  private changeOf(owner: Step | undefined): string {
    if (!owner) return 'that step is gone';
    const { params } = owner.provenance;
    const changed = Object.entries(this.records.get(owner)?.params ?? {}).find(
      ([name, value]) => value !== HIDDEN && params[name] !== undefined && paramText(params[name]) !== paramText(value),
    );
    if (changed) return `its parameter ${changed[0]} was then ${paramText(changed[1])}`;
    const cause = this.outdatedBy.get(owner);
    return cause ? `${cause.step.id}, on which it depends, has changed or run since` : 'it has changed since';
  }
}

/** A step is the same one if it keeps its id or its subject. */
function matchRecords<Step extends CurrentStep>(all: readonly Step[], records: StepRecord[]): Map<Step, StepRecord> {
  const matched = new Map<Step, StepRecord>();
  const free = new Set(records);
  for (const keys of [['id', 'subject'], ['subject'], ['id']] as const) {
    for (const current of all.filter((each) => !matched.has(each))) {
      const now = { id: current.step.id, subject: current.provenance.subject };
      const record = [...free].find((each) => keys.every((key) => each[key] === now[key]));
      if (record && free.delete(record)) matched.set(current, record);
    }
  }
  return matched;
}

/** A record of release 0.1 does not say what its steps were, so they are taken to be as they are now. */
function withJournal(run: RunRecord, all: readonly CurrentStep[]): JournalledRun {
  if (run.journal && run.layers) return { ...run, journal: run.journal, layers: run.layers };
  const known = run.steps.map((record) => {
    const current = all.find(({ step }) => step.id === record.id);
    if (!current) throw new PlainError('job', `The run had a step "${record.id}". Give it that id again, and retry.`);
    const { subject, fingerprint, outputs } = current.provenance;
    const step = {
      ...record,
      subject,
      fingerprint,
      layer: current.step.layer,
      commitTag: commitTagOf(run.id, record.id),
    };
    return { step, entries: entriesOf(step, outputs) };
  });
  const steps = known.map(({ step }) => step);
  const layers = [...new Set(steps.map(({ layer }) => layer))];
  return { ...run, steps, layers, journal: known.flatMap(({ entries }) => entries) };
}
