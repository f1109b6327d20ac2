import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import type { PipelineContext } from '../model/lint-context';

export const unrunnableNotebook: Diagnostic<PipelineContext> = {
  code: 'unrunnable-notebook',
  severity: 'error',
  help: 'The pinned version was altered, has an interactive command or a cell in another language, or its last SQL cell is no query.',
  *diagnose({ steps }) {
    for (const owner of steps)
      if (owner.notebook?.fault) yield { owner, path: ['version'], message: owner.notebook.fault };
  },
};
