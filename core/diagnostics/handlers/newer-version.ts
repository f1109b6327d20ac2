import { JOB_VERSION, type JobDocument } from '../../model/job';
import { locate } from '../../syntax/locate';
import type { Rule } from '../framework/diagnostic';

export const newerVersion: Rule<{ json: JobDocument }> = {
  code: 'newer-version',
  severity: 'error',
  help: 'A newer Jobgraph wrote the file. It is neither checked nor rewritten.',
  isLocal: true,
  *check({ json }) {
    if (!json.tooNew) return;
    const message = `A newer Jobgraph wrote this file; this one reads version ${JOB_VERSION}. Update Jobgraph to use it.`;
    yield { path: ['version'], span: locate(json, ['version']), message };
  },
};
