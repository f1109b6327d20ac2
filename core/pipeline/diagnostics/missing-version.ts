import { asText } from '../../syntax/json';
import { setValue } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';

export const missingVersion: Diagnostic<PipelineContext> = {
  code: 'missing-version',
  severity: 'error',
  help: 'A notebook step’s version is not given, or was never published.',
  fixHelp: 'Pins the latest version.',
  *diagnose({ steps }) {
    for (const owner of steps) {
      const { notebook, values } = owner;
      if (!notebook || !asText(values.notebook) || notebook.versions.includes(Number(values.version))) continue;
      const latest = notebook.versions.at(-1);
      if (latest === undefined) {
        const message = `${asText(values.notebook)} has no published version, and a pipeline runs only those. Publish one with "Jobgraph: Publish Notebook Version" or "jobgraph publish".`;
        yield { owner, path: ['notebook'], message, explains: [['version']] };
      } else {
        const message = `${values.version === undefined ? 'Pin a version' : `There is no version ${String(values.version)}`}. The latest is ${latest}.`;
        yield {
          owner,
          path: ['version'],
          message,
          fixes: [setValue(`Use version ${latest}`, { owner, path: ['version'] }, latest)],
        };
      }
    }
  },
};
