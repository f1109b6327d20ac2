/** A SQL step's query, seen through the column analysis of jobs. */
import { analyseColumns } from '../../analysis/columns/analyse';
import type { ColumnAnalysis, WrittenTables } from '../../analysis/columns/model';
import { readJob, type Job, type JobNode } from '../../model/job';
import { asText } from '../../syntax/json';
import type { Step } from './pipeline';

export interface StepQuery {
  /** It has the step's id, index and `query`, so a place in it is the same place in the step. */
  node: JobNode;
  columns: ColumnAnalysis;
}

export function queryJob({ id, index, values }: Step): Job {
  const job = readJob({ nodes: [{ id, type: 'sql', query: asText(values.query) }] });
  return { ...job, nodes: job.nodes.map((node) => ({ ...node, index })) };
}

export function analyseQuery(step: Step, tables: WrittenTables | undefined): StepQuery | undefined {
  const job = queryJob(step);
  const [node] = job.nodes;
  return node && step.type === 'sql' ? { node, columns: analyseColumns(job, undefined, undefined, tables) } : undefined;
}
