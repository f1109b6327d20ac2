import { isObject } from '../../job/json';
import { respell } from '../../lint/fixes';
import type { Rule } from '../../lint/rule';
import { didYouMean, likelyMeant, quoted } from '../../lint/spelling';
import type { PipelineContext } from '../context';
import { MAX_STEPS, PIPELINE_VERSION } from '../pipeline';
import { scheduleFault } from '../schedule';

export const unreadablePipeline: Rule<Pick<PipelineContext, 'json' | 'listKey'>> = {
  code: 'unreadable-pipeline',
  severity: 'error',
  help: `The file is not one object, has more than ${MAX_STEPS} steps, or was written by a newer Jobgraph. Nothing else is checked.`,
  isLocal: true,
  *check({ json }) {
    const span = { offset: json.tree?.offset ?? 0, length: 1 };
    if (json.tooNew) {
      yield {
        path: ['version'],
        span,
        message: `A newer Jobgraph wrote this file; this one reads version ${PIPELINE_VERSION}. Update Jobgraph to use it.`,
      };
    } else if (json.pipeline.steps.length > MAX_STEPS) {
      yield {
        path: ['steps'],
        span,
        message: `This pipeline has more than ${MAX_STEPS} steps. Split it into several.`,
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

export const invalidSchedule: Rule<PipelineContext> = {
  code: 'invalid-schedule',
  severity: 'error',
  help: 'The cron expression is wrong or never comes due, or the time zone does not exist.',
  *check({ json: { pipeline } }) {
    const fault = pipeline.schedule && scheduleFault(pipeline.schedule);
    if (fault) yield { path: ['schedule', fault.field], message: fault.message };
  },
};

export const unknownCluster: Rule<PipelineContext> = {
  code: 'unknown-cluster',
  severity: 'error',
  help: 'The pipeline or a step names a cluster that `jobgraph.json` does not have.',
  fixHelp: 'Changes it to the nearest name.',
  *check({ json: { pipeline }, steps, clusters }) {
    const names = clusters?.all.map(({ name }) => name);
    for (const owner of [undefined, ...steps]) {
      const { cluster } = owner ?? pipeline;
      if (!names || cluster === undefined || names.includes(cluster)) continue;
      const place = { owner, path: ['cluster'] };
      const meant = likelyMeant(cluster, names);
      yield {
        ...place,
        message: `There is no cluster ${quoted(cluster)}.${didYouMean(meant, 'Add it to jobgraph.json.')}`,
        fixes: respell(place, meant),
      };
    }
  },
};
