import type { Param } from '../model/job';
import { RUN_PARAMS } from '../pipeline/model/pipeline';

/** A file's own parameters, then those that a pipeline's run supplies. */
export function withRunParams(declared: readonly Param[]): Param[] {
  const supplied = RUN_PARAMS.filter(({ name }) => !declared.some((param) => param.name === name));
  return [...declared, ...supplied.map((param) => ({ ...param, optional: true }))];
}
