import { isObject } from '../../syntax/json';
import type { Diagnostic } from '../framework/diagnostic';
import type { LintedFile } from '../framework/run-diagnostics';

export const notAJob: Diagnostic<LintedFile> = {
  code: 'not-a-job',
  severity: 'error',
  help: 'The file is JSON, but not one object, or it is a job in Sparquet’s language, which must be imported first.',
  *diagnose({ json: { value } }) {
    if (value === undefined) return;
    if (!isObject(value)) {
      yield { path: [], message: 'A job file holds one object, such as { "version": 1, "nodes": [] }.' };
    } else if (value.nodes === undefined && isObject(value.input)) {
      const message =
        'This is a job in Sparquet’s language. Convert it with "Jobgraph: Import Job" or "jobgraph import".';
      yield { path: [], message };
    }
  },
};
