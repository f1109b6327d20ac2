import { setValue } from '../../diagnostics/framework/fixes';
import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';

export const newerNotebookVersion: Diagnostic<PipelineContext> = {
  code: 'newer-notebook-version',
  severity: 'info',
  help: 'A later version of the notebook is published. The step keeps running the one that it pins.',
  fixHelp: 'Pins the latest version.',
  *diagnose({ steps }) {
    for (const owner of steps) {
      const latest = owner.notebook?.versions.at(-1) ?? 0;
      if (latest > Number(owner.values.version)) {
        yield {
          owner,
          path: ['version'],
          message: `Version ${latest} is published. This step runs version ${Number(owner.values.version)}.`,
          fixes: [setValue(`Use version ${latest}`, { owner, path: ['version'] }, latest)],
        };
      }
    }
  },
};
