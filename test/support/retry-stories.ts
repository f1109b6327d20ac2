/** Random stories of a pipeline's failures, edits and retries, and the tables with which each must end. */
import fc from 'fast-check';
import { LAYERS } from '../../core/pipeline/model/fields';
import type { RunRecord } from '../../core/run/record';
import { NEW_RESULT, type RunResult } from '../../core/run/result';
import type { JsonObject } from '../../core/syntax/json';
import type { Lease } from '../../runner/clusters/lease';
import { publishNotebook } from '../../runner/pipelines/publish';
import { runPipeline, type PipelineRequest } from '../../runner/pipelines/run-pipeline';
import type { LeaseFactory } from '../../runner/pipelines/step-clusters';
import { notebook } from './notebooks';
import { scratchFolder, writeFiles } from './scratch';

/** It takes each row of its input, adds its label and perhaps the parameter to it, and writes that. */
export interface ModelStep {
  id: string;
  layer: string;
  type: 'sql' | 'job' | 'notebook';
  label: string;
  input: string | undefined;
  table: string;
  appends: boolean;
  usesParam: boolean;
  /** A job also appends to this folder, after its table. */
  folder: string | undefined;
}

/** Each row is one text. By table, or by folder. */
export type Tables = Record<string, string[]>;

export interface Engine {
  warehouse: string;
  /** Starts the name of every table, for a warehouse that is shared. */
  prefix: string;
  leases(steps: () => ModelStep[], failsHalfway: () => boolean): LeaseFactory;
  read(places: string[], project: string): Promise<Tables>;
}

const stepShape = fc.record({
  layer: fc.nat(2),
  type: fc.constantFrom('sql' as const, 'job' as const, 'notebook' as const),
  input: fc.nat(5),
  appends: fc.boolean(),
  usesParam: fc.boolean(),
  exports: fc.boolean(),
});

const edit = fc.record({
  kind: fc.constantFrom(...(['rename', 'rewrite', 'param', 'add', 'remove', 'retarget', 'load', 'type'] as const)),
  at: fc.nat(5),
  shape: stepShape,
});

/** A step fails before or between its writes, commits and is lost, or the run is cancelled after it. */
const fault = fc.record({
  kind: fc.constantFrom(...(['fails', 'halfway', 'lost', 'cancelled'] as const)),
  at: fc.nat(3),
});

export const story = fc.record({
  steps: fc.array(stepShape, { minLength: 2, maxLength: 4 }),
  ranBefore: fc.boolean(),
  firstFault: fault,
  rounds: fc.array(
    fc.record({
      edits: fc.array(edit, { maxLength: 2 }),
      /** Runs this layer alone, in place of a retry. */
      layer: fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, fc.constantFrom(...LAYERS)),
      fault: fc.option(fault, { nil: undefined, freq: 2 }),
    }),
    { maxLength: 3 },
  ),
});

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;
export type Story = ValueOf<typeof story>;

export type Ending =
  | { kind: 'finished'; actual: Tables; expected: Tables }
  | { kind: 'refused' | 'nothing to retry' | 'lacks an input' | 'failed'; message: string };

export const rowsMade = (step: ModelStep, tables: Tables, param: string): string[] =>
  (step.input ? (tables[step.input] ?? []) : ['']).map((row) => `${row}${step.label}${step.usesParam ? param : ''}`);

/** Tells the story with the real planner and runner, and ends it with one retry that nothing disturbs. */
export async function tell({ steps, ranBefore, firstFault, rounds }: Story, engine: Engine): Promise<Ending> {
  const project = new Project(engine);
  for (const shape of steps.toSorted((a, b) => a.layer - b.layer)) project.add(shape);
  if (ranBefore) await project.run({});
  const before = await project.tables();
  await project.run({}, { ...firstFault, at: firstFault.at % steps.length });
  for (const { edits, layer, fault } of [...rounds, { edits: [], layer: undefined, fault: undefined }]) {
    for (const change of edits) project.edit(change);
    // A run of one layer is a new run, which builds on whatever that layer holds.
    const held = layer ? Object.entries(await project.tables()) : [];
    const record = await project.run(layer ? { layer } : { retry: true }, fault);
    if (record.steps.length > 0)
      Object.assign(before, Object.fromEntries(held.filter(([place]) => place.includes(layer ?? ''))));
    if (!layer && record.status === 'succeeded') return project.finish(before, record.layers ?? []);
    project.last = record;
  }
  const message = project.last?.error?.message ?? '';
  // A run of one layer rightly fails for want of a table that an earlier layer has yet to make.
  if (project.last?.layers?.length === 1 && message.includes('no table')) return { kind: 'lacks an input', message };
  if (project.last?.steps.length) return { kind: 'failed', message };
  return { kind: message.includes('nothing to retry') ? 'nothing to retry' : 'refused', message };
}

class Project {
  last: RunRecord | undefined;
  private readonly folder = scratchFolder({ 'in.json': '{"v": ""}' });
  private readonly places = new Set<string>();
  private readonly leases: LeaseFactory;
  private steps: ModelStep[] = [];
  private param = 'p0';
  private count = 0;
  private failsHalfway = false;

  constructor(private readonly engine: Engine) {
    this.leases = engine.leases(
      () => this.steps,
      () => this.failsHalfway,
    );
  }

  add(shape: ValueOf<typeof stepShape>): ModelStep {
    const [layer = 'gold', name] = [LAYERS[shape.layer], `s${++this.count}`];
    const earlier = this.steps.filter((step) => LAYERS.findIndex((each) => each === step.layer) <= shape.layer);
    const step: ModelStep = {
      ...shape,
      id: name,
      layer,
      label: `<${this.count}>`,
      input: earlier.at(-1 - (shape.input % Math.max(1, earlier.length)))?.table,
      table: `${layer}.${this.engine.prefix}${name}`,
      folder: shape.type === 'job' && shape.exports ? `${layer}_${name}` : undefined,
    };
    this.steps.splice(earlier.length, 0, step);
    return step;
  }

  edit({ kind, at, shape }: ValueOf<typeof edit>): void {
    const step = this.steps[at % this.steps.length] as ModelStep;
    const repoint = (from: string | undefined, to: string | undefined, steps = this.steps): void => {
      for (const reader of steps) if (reader.input === from) reader.input = to;
    };
    const fresh = ++this.count;
    if (kind === 'rename') step.id = `renamed${fresh}`;
    if (kind === 'rewrite') step.label = `<${fresh}>`;
    if (kind === 'param') this.param = this.param === 'p0' ? 'p1' : 'p0';
    if (kind === 'load') step.appends = !step.appends;
    if (kind === 'type') Object.assign(step, { type: shape.type, folder: undefined });
    if (kind === 'add') {
      const added = this.add(shape);
      repoint(added.input, added.table, this.steps.slice(this.steps.indexOf(added) + 1));
    }
    if (kind === 'remove' && this.steps.length > 1) {
      this.steps = this.steps.filter((other) => other !== step);
      repoint(step.table, step.input);
    }
    if (kind === 'retarget') {
      const table = step.table.endsWith('b') ? step.table.slice(0, -1) : `${step.table}b`;
      repoint(step.table, table);
      step.table = table;
    }
  }

  async run(request: Partial<PipelineRequest>, fault?: Story['firstFault']): Promise<RunRecord> {
    const steps = await Promise.all(this.steps.map((step) => this.write(step)));
    const text = JSON.stringify({
      version: 1,
      warehouse: this.engine.warehouse,
      params: { p: { default: 'p0' } },
      steps,
    });
    writeFiles(this.folder, { 'p.pipeline.json': text });
    const cancellation = new AbortController();
    let started = 0;
    const disturbed: LeaseFactory = (cluster, use) => {
      const lease = this.leases(cluster, use);
      const run = lease.run.bind(lease);
      lease.run = async (script, options, observer): ReturnType<Lease['run']> => {
        const kind = started++ === fault?.at ? fault.kind : undefined;
        this.failsHalfway = kind === 'halfway';
        if (kind === 'fails') return failure('job');
        if (kind === 'lost') return run(script, options).then(() => failure('cluster'));
        return run(script, options, observer).finally(() => kind === 'cancelled' && cancellation.abort());
      };
      return lease;
    };
    const whole = { ...request, file: `${this.folder}/p.pipeline.json`, params: { p: this.param } };
    return runPipeline(disturbed, whole, { signal: cancellation.signal });
  }

  tables(): Promise<Tables> {
    return this.engine.read([...this.places], this.folder);
  }

  /** Works out what one clean run of these layers would have made of their tables as they were. */
  async finish(before: Tables, layers: string[]): Promise<Ending> {
    const steps = this.steps.filter(({ layer }) => layers.includes(layer));
    const actual = await this.tables();
    const clean = { ...actual };
    for (const place of steps.flatMap(placesOf)) clean[place] = before[place] ?? [];
    for (const step of steps) {
      const rows = rowsMade(step, clean, this.param);
      clean[step.table] = [...(step.appends ? (clean[step.table] ?? []) : []), ...rows];
      if (step.folder) clean[step.folder] = [...(clean[step.folder] ?? []), ...rows];
    }
    const own = (tables: Tables): Tables =>
      Object.fromEntries(steps.flatMap(placesOf).map((place) => [place, (tables[place] ?? []).toSorted()]));
    return { kind: 'finished', actual: own(actual), expected: own(clean) };
  }

  private async write(step: ModelStep): Promise<JsonObject> {
    const { id, layer, type, input, table, folder } = step;
    for (const place of placesOf(step)) this.places.add(place);
    const select = `SELECT concat(v, '${step.label}'${step.usesParam ? ', {p}' : ''}) AS v FROM`;
    const query = `${select} ${input ?? "(SELECT '' AS v)"}`;
    const target = { table: table.replace(`${layer}.`, ''), load: step.appends ? 'append' : 'replace' };
    if (type === 'sql') return { id, layer, type, query, ...target };
    if (type === 'notebook') {
      writeFiles(this.folder, { [`${table}.ipynb`]: notebook(`%%sql\n${query}`) });
      const { version } = await publishNotebook(`${this.folder}/${table}.ipynb`);
      return { id, layer, type, notebook: `${table}.ipynb`, version, runs_on: 'running', ...target };
    }
    const source = input ? { format: 'delta', path: input } : { format: 'json', path: 'in.json', schema: 'v STRING' };
    const output = { type: 'destination', input: 'rows' };
    const nodes = [
      { id: 'in', type: 'source', ...source },
      { id: 'rows', type: 'sql', input: 'in', query: `${select} _df` },
      { id: 'table', ...output, format: 'delta', path: table, mode: step.appends ? 'append' : 'overwrite' },
      ...(folder ? [{ id: 'folder', ...output, format: 'json', path: folder, mode: 'append' }] : []),
    ];
    writeFiles(this.folder, { [`${table}.job.json`]: { version: 1, params: { p: { type: 'string' } }, nodes } });
    return { id, layer, type, job: `${table}.job.json` };
  }
}

const placesOf = ({ table, folder }: ModelStep): string[] => (folder ? [table, folder] : [table]);

function failure(kind: 'job' | 'cluster'): RunResult {
  return { ...NEW_RESULT, status: 'failed', sparkVersion: '4', error: { kind, message: 'A fault of the story.' } };
}
