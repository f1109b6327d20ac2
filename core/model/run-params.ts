import type { Param } from './job';

/** What a pipeline gives its job and SQL steps. The interval has values only in a reprocess. */
export const RUN_PARAMS: readonly Param[] = [
  { name: 'run_id', type: 'string', default: undefined, description: 'The id of the pipeline’s run.' },
  {
    name: 'run_interval_start',
    type: 'date',
    default: undefined,
    description: 'The first day of a reprocess.',
    optional: true,
  },
  {
    name: 'run_interval_end',
    type: 'date',
    default: undefined,
    description: 'The last day of a reprocess.',
    optional: true,
  },
];

export const isRunParam = (name: string): boolean => RUN_PARAMS.some((param) => param.name === name);

/** A file's own parameters, then those that a pipeline's run supplies. */
export function withRunParams(declared: readonly Param[]): Param[] {
  const supplied = RUN_PARAMS.filter(({ name }) => !declared.some((param) => param.name === name));
  return [...declared, ...supplied.map((param) => ({ ...param, optional: true }))];
}
