import type { Diagnostic } from '../../diagnostics/framework/diagnostic';
import { breakInWords, BREAKS_READER } from '../../diagnostics/handlers/breaks-reader';
import type { PipelineContext } from '../model/lint-context';

export const stepBreaksReader: Diagnostic<PipelineContext> = {
  ...BREAKS_READER,
  *diagnose({ steps, queries, project }) {
    for (const broken of project?.breaks ?? []) {
      const owner = steps.find(({ id }) => id === broken.node);
      const { node, columns } = (owner && queries.get(owner)) ?? {};
      const output = node && columns?.nodes.get(node)?.output;
      // The index may be one edit behind.
      if (!output?.complete || output.columns.some(({ key }) => key === broken.column.toLowerCase())) continue;
      yield { owner, path: ['table'], message: breakInWords(broken) };
    }
  },
};
