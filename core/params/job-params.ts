/** Which parameters a job uses. */
import { fieldsOf, JOB_FIELDS } from '../catalog/catalog';
import { shapedValues, type ShapedValue } from '../metamodel/walk';
import type { Job, JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { placeholderNames } from '../syntax/placeholders';
import { isFilled } from '../analysis/placeholder-places';
import { PlainError } from '../run/failure';

/** The values of these nodes, and of the job's settings. */
export function valuesIn({ configs, state }: Job, nodes: readonly JobNode[]): ShapedValue[] {
  const ofNodes = nodes.flatMap(({ values }) => shapedValues(fieldsOf(values), values));
  return [...ofNodes, ...shapedValues(JOB_FIELDS, { spark: { configs }, state })];
}

export function paramsIn({ shape, value }: ShapedValue): string[] {
  return isFilled({ shape, value }) ? placeholderNames(asText(value), 'param') : [];
}

/** Those that a run of these nodes fills in. */
export function paramsUsedBy(job: Job, nodes: readonly JobNode[] = job.nodes): Set<string> {
  const active = nodes.filter(({ muted }) => !muted);
  return new Set(valuesIn(job, active).flatMap(paramsIn));
}

/** Those that the job declares, and those that these nodes use undeclared. */
export function paramNamesOf(job: Job, nodes?: readonly JobNode[]): Set<string> {
  return new Set([...job.params.map(({ name }) => name), ...paramsUsedBy(job, nodes)]);
}

/** A mistyped name must not fall back on a default. */
export function refuseUnknownParams(names: string[], known: ReadonlySet<string>): void {
  const unknown = names.find((name) => !known.has(name));
  if (unknown === undefined) return;
  const others = known.size > 0 ? `Use one of: ${[...known].join(', ')}.` : 'It takes none.';
  throw new PlainError('config', `The job has no parameter "${unknown}". ${others}`);
}
