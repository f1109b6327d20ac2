import { readJob } from '../../model/job';
import type { Pipeline } from './pipeline';
import { paramFields, type ParamField } from '../../params/param-fields';
import type { ParamValues } from '../../run/record';

/** The declared parameters, but for those with no default that are left to the steps to give. */
export function pipelineParamFields({ params, steps }: Pipeline, clusterParams: ParamValues | undefined): ParamField[] {
  return paramFields({ ...readJob({}), params }, clusterParams)
    .filter(
      ({ name, fallback }) =>
        fallback !== undefined || !steps.some((step) => Object.hasOwn({ ...step.params, ...step.forEach[0] }, name)),
    )
    .map((field) => ({ ...field, used: true }));
}
