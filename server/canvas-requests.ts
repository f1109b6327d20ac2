import { LSPErrorCodes, ResponseError, type Connection } from 'vscode-languageserver/node';
import { lineageOf } from '../core/columns/lineage';
import { editsFor } from '../core/edit/edits';
import { applyTextEdits } from '../core/edit/pieces';
import { startsWith } from '../core/lint/run-rules';
import type { LanguageMethod, ParamsOf, ResultOf } from '../core/protocol/language';
import { compiledJob, shownColumns } from '../core/service/canvas-answers';
import { JobService } from '../core/service/job-service';
import { valueCompletions } from '../core/service/value-completions';
import type { JobKind } from './job-kind';
import type { Snapshot, Workspace } from './workspace';

type Answer<Method extends LanguageMethod> = (
  params: ParamsOf<Method>,
  snapshot: Snapshot & { service: JobService },
) => ResultOf<Method> | Promise<ResultOf<Method>>;

/** Answers the requests of core/protocol/language.ts. */
export function serveCanvasRequests(connection: Connection, workspace: Workspace, jobs: JobKind): void {
  function serve<Method extends LanguageMethod>(method: Method, answer: Answer<Method>): void {
    connection.onRequest(method, async (params: ParamsOf<Method>) => {
      const { service, ...snapshot } = await workspace.snapshot(params.uri);
      if (!(service instanceof JobService))
        throw new ResponseError(LSPErrorCodes.RequestFailed, 'This is not a job file.');
      return answer(params, { ...snapshot, service });
    });
  }

  serve('jobgraph/analysis', (_, { text, service }) => ({
    version: text.version,
    problems: [...service.problems],
    ...shownColumns(service.checked),
  }));

  serve('jobgraph/fieldProblems', async ({ node, path, value }, { source, service }) => {
    const draft = value === undefined ? undefined : editsFor(source.text, [{ kind: 'set', node, path, value }]);
    const { problems } =
      draft?.ok && draft.edits.length > 0
        ? await jobs.checkJob({ ...source, text: applyTextEdits(source.text, draft.edits) })
        : service;
    return problems.filter((problem) => problem.node === node && startsWith(problem.path, path));
  });

  serve('jobgraph/fieldCompletions', ({ node: id, ...typed }, { service: { checked, files } }) => {
    const node = checked.job.nodes.find((candidate) => candidate.id === id);
    return id !== undefined && !node ? [] : valueCompletions(checked, files, { ...typed, node });
  });

  serve('jobgraph/lineage', ({ node, index }, { service }) => lineageOf(service.checked.columns, node, index));

  serve('jobgraph/compiled', ({ to }, { text, source, service }) => ({
    version: text.version,
    ...compiledJob(service.checked, to, source.folder ?? ''),
  }));
}
