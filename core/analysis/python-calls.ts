/** What the text of a `python` node's file says of the function that it calls. */
import type { Job, JobNode } from '../model/job';
import { asObject, asText } from '../syntax/json';
import { functionsIn, type PythonFunction } from '../syntax/python-code';

export function sourceOf(job: Job, { values }: Pick<JobNode, 'values'>): string | undefined {
  const file = asText(values.file);
  return job.python?.get(file)?.sources.get(file);
}

export function functionOf(job: Job, node: Pick<JobNode, 'values'>): PythonFunction | undefined {
  return functionsIn(sourceOf(job, node) ?? '').find(({ name }) => name === node.values.function);
}

/** The names by which the node passes something, each with its field. */
export function namesPassed({ values }: Pick<JobNode, 'values'>): [field: string, name: string][] {
  return ['inputs', 'args'].flatMap((field) =>
    Object.keys(asObject(values[field])).map((name): [string, string] => [field, name]),
  );
}

/** Those after the first, which takes the input or the session. */
export const namedParameters = ({ parameters = [] }: PythonFunction) =>
  parameters.slice(1).filter(({ name }) => !name.startsWith('*'));
