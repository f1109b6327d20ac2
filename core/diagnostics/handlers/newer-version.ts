import { JOB_VERSION, type JobDocument } from '../../model/job';
import { locate } from '../../syntax/locate';
import type { Diagnostic } from '../framework/diagnostic';

export const newerVersion: Diagnostic<{ json: JobDocument }> = {
  code: 'newer-version',
  severity: 'error',
  help: 'A newer Jobgraph wrote the file. It is neither checked nor rewritten.',
  isLocal: true,
  *diagnose({ json }) {
    if (!json.tooNew) return;
    const message = `A newer Jobgraph wrote this file; this one reads version ${JOB_VERSION}. Update Jobgraph to use it.`;
    yield { path: ['version'], span: locate(json, ['version']), message };
  },
};
