/** A SQL step's query, seen through the column analysis of jobs. */
import { analyseColumns } from '../../analysis/columns/analyse';
import type { ColumnAnalysis, WrittenTables } from '../../analysis/columns/model';
import { isKeyed } from '../../catalog/io/merge-fields';
import { readJob, type Job, type JobNode } from '../../model/job';
import { asText, withoutUndefined, type JsonObject } from '../../syntax/json';
import { keyedLoadFields } from './fields';
import type { Step } from './pipeline';

export interface StepQuery {
  /** It has the step's id, index and `query`, so a place in it is the same place in the step. */
  node: JobNode;
  /** The same for the fields of a merge or a history. */
  destination: JobNode | undefined;
  columns: ColumnAnalysis;
}

/** The values of a step that loads by key, without those that have no effect. */
export function keyedValues({ values }: Step): JsonObject {
  const active = Object.entries(keyedLoadFields(values)).filter(([key, { inactive }]) => !inactive && key in values);
  return withoutUndefined(Object.fromEntries(active.map(([key]) => [key, values[key]])));
}

/** A merge or a history has a second node with the step's id, which gives the table's columns. */
export function queryJob(step: Step): Job {
  const { id, index, values, mode, table = '' } = step;
  const destination = { id, type: 'destination', input: id, format: 'delta', path: table, mode, ...keyedValues(step) };
  const query = { id, type: 'sql', query: asText(values.query) };
  const job = readJob({ nodes: isKeyed(mode) ? [query, destination] : [query] });
  return { ...job, nodes: job.nodes.map((node) => ({ ...node, index })) };
}

export function analyseQuery(step: Step, tables: WrittenTables | undefined): StepQuery | undefined {
  const job = queryJob(step);
  const [node, destination] = job.nodes;
  return node && step.type === 'sql'
    ? { node, destination, columns: analyseColumns(job, undefined, undefined, tables) }
    : undefined;
}
