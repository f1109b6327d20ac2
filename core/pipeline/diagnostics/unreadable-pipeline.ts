import { isObject } from '../../syntax/json';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';
import { MAX_STEPS, PIPELINE_VERSION } from '../model/pipeline';

export const unreadablePipeline: Diagnostic<Pick<PipelineContext, 'json' | 'listKey'>> = {
  code: 'unreadable-pipeline',
  severity: 'error',
  help: `The file is not one object, has more than ${MAX_STEPS} steps, or was written by a newer Jobgraph. Nothing else is checked.`,
  isLocal: true,
  *diagnose({ json }) {
    const span = { offset: json.tree?.offset ?? 0, length: 1 };
    if (json.tooNew) {
      yield {
        path: ['version'],
        span,
        message: `A newer Jobgraph wrote this file; this one reads version ${PIPELINE_VERSION}. Update Jobgraph to use it.`,
      };
    } else if (json.pipeline.steps.reduce((count, { forEach }) => count + (forEach.length || 1), 0) > MAX_STEPS) {
      yield {
        path: ['steps'],
        span,
        message: `This pipeline has more than ${MAX_STEPS} steps, counting each set of "for_each". Split it into several.`,
      };
    } else if (json.syntaxErrors.length === 0 && json.value !== undefined && !isObject(json.value)) {
      yield {
        path: [],
        span,
        message: 'A pipeline file holds one object, such as { "version": 1, "warehouse": "lake", "steps": [] }.',
      };
    }
  },
};
