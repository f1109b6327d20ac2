import { readJob } from '../job/job';
import type { Pipeline } from '../pipeline/pipeline';
import { paramFields, type ParamField } from './param-fields';
import type { ParamValues } from './record';

/** The declared parameters, but for those with no default that are left to the steps to give. */
export function pipelineParamFields({ params, steps }: Pipeline, clusterParams: ParamValues | undefined): ParamField[] {
  return paramFields({ ...readJob({}), params }, clusterParams)
    .filter(({ name, fallback }) => fallback !== undefined || !steps.some((step) => Object.hasOwn(step.params, name)))
    .map((field) => ({ ...field, used: true }));
}
