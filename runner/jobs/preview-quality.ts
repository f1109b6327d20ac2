import type { Inspection } from '../../core/codegen/script';
import { nodePython } from '../../core/metamodel/node-writer';
import { isBlank } from '../../core/metamodel/shapes';
import type { Graph } from '../../core/model/graph';
import type { JobNode } from '../../core/model/job';
import { judgesOf } from '../../core/model/judges';
import { PlainError } from '../../core/run/failure';
import { asText } from '../../core/syntax/json';
import { call, literal, type Python } from '../../core/syntax/python';
import { reportSchema } from './inspect-job';

/** The rows that a report or a quarantine would get. They are never of a sample, which would change the verdicts. */
export function planQualityPreview(graph: Graph, node: JobNode, rows: number): Inspection {
  const { id, type, values } = node;
  const judges = judgesOf(graph, node);
  if (judges.length === 0) {
    throw new PlainError('job', `No rule is in force, so ${id} has no rows to show. Add or unmute one.`, { node: id });
  }
  const given = (key: string): Python | undefined => (isBlank(values[key]) ? undefined : literal(values[key]));
  const target = { format: literal(asText(values.format).toLowerCase()), columns: given('columns') };
  const selection = type === 'quarantine_invalid' && { rules: given('rules'), annotate: given('annotate') };
  return {
    nodes: judges.map((judge) => judge.id),
    statement: reportSchema,
    afterRules: call(`jg.preview_${type}`, [nodePython(id), `${rows}`], { ...target, ...selection }),
  };
}
