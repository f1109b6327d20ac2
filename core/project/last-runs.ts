/** What the run history knows of each of the project's tables. */
import type { RunRecord, StepRecord } from '../run/record';
import type { EventOf, ResultStatus, RunResult } from '../run/result';
import type { GraphTable, GraphUnit, NodeRef, ProjectGraph } from './project-graph';

export interface TableRun {
  /** The id of its record. */
  run: string;
  status: ResultStatus;
  /** ISO 8601. */
  at: string;
  cluster: string;
  /** Why it failed, or was skipped. */
  reason: string | null;
  /** What it wrote to this table, if anything. */
  written: EventOf<'written'> | null;
}

export interface TableRuns {
  /** The last run of a job or step that writes the table. */
  last: TableRun;
  /** The last that did write it. */
  lastWrite: TableRun | null;
}

/** A job's run, or one step of a pipeline's. */
interface Part {
  record: RunRecord;
  step?: StepRecord;
}

const keyOf = (file: string, step = ''): string => `${file}\n${step}`;

/** Finds the job or step that a node is part of. */
export function unitFinder({ units }: ProjectGraph): (ref: NodeRef) => GraphUnit | undefined {
  const byKey = new Map(units.map((unit) => [keyOf(unit.file, unit.kind === 'job' ? '' : unit.steps[0]?.node), unit]));
  return ({ file, node }) => byKey.get(keyOf(file)) ?? byKey.get(keyOf(file, node));
}

/** By the table's key. `records` are the newest first. */
export function lastRuns(graph: ProjectGraph, records: readonly RunRecord[]): Record<string, TableRuns> {
  const parts = partsByPlace(records);
  const unitOf = unitFinder(graph);
  const writes = new Map<string, number>();
  for (const { file, node } of graph.tables.flatMap(({ writers }) => writers))
    writes.set(keyOf(file, node), (writes.get(keyOf(file, node)) ?? 0) + 1);

  const found = graph.tables.flatMap((table) => {
    const runs = table.writers.flatMap((writer) => {
      const unit = unitOf(writer);
      const places = [keyOf(writer.file), ...(unit?.steps ?? []).map(({ file, node }) => keyOf(file, node))];
      const node = unit?.kind === 'job' ? writer.node : undefined;
      // With a step's parameters, one node writes several tables.
      const isShared = (writes.get(keyOf(writer.file, writer.node)) ?? 0) > 1;
      return places.flatMap((place) => parts.get(place) ?? []).flatMap((part) => runOf(part, table, node, isShared));
    });
    runs.sort((a, b) => b.at.localeCompare(a.at) || Number(b.written !== null) - Number(a.written !== null));
    const [last] = runs;
    return last ? [[table.key, { last, lastWrite: runs.find(({ written }) => written) ?? null }] as const] : [];
  });
  return Object.fromEntries(found);
}

function partsByPlace(records: readonly RunRecord[]): Map<string, Part[]> {
  const parts = new Map<string, Part[]>();
  const add = (key: string, part: Part): unknown => parts.get(key)?.push(part) ?? parts.set(key, [part]);
  for (const record of records) {
    if (record.kind === 'run') add(keyOf(record.file), { record });
    for (const step of record.kind === 'pipeline' ? record.steps : []) {
      const isQueued = record.status === 'running' && step.status === 'skipped';
      if (!isQueued) add(keyOf(record.file, step.instanceOf ?? step.id), { record, step });
    }
  }
  return parts;
}

function runOf({ record, step }: Part, table: GraphTable, node: string | undefined, isShared: boolean): TableRun[] {
  const { status, error, reason, written: all }: RunResult = step ?? record;
  const ofNode = all.filter((event) => node === undefined || event.node === node);
  const written = (isShared ? ofNode.find(({ path }) => isPathOf(table, path)) : ofNode[0]) ?? null;
  if (!written && ofNode.length > 0) return [];
  const at = record.endedAt ?? record.retriedAt ?? record.startedAt;
  return [{ run: record.id, status, at, cluster: (step ?? record).cluster, reason: error?.message ?? reason, written }];
}

function isPathOf({ name }: GraphTable, path: string): boolean {
  const parts = (text: string): string =>
    `/${text
      .toLowerCase()
      .split(/[./\\]+/)
      .filter(Boolean)
      .join('/')}`;
  return parts(path).endsWith(parts(name));
}
