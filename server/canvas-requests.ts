import { LSPErrorCodes, ResponseError, type Connection } from 'vscode-languageserver/node';
import { lintDraft } from '../core/assistant/lint-draft';
import { lineageOf } from '../core/analysis/columns/lineage';
import { applyTextEdits } from '../core/edit/pieces';
import { NO_FILES } from '../core/model/files';
import type { LintedJob } from '../core/diagnostics/lint-job';
import { startsWith } from '../core/diagnostics/framework/run-diagnostics';
import type { LanguageMethod, ParamsOf, ResultOf } from '../core/protocol/language';
import { compiledJob, shownColumns } from '../core/service/job/canvas-answers';
import { isJobModel } from '../core/service/job/job-model';
import { valueCompletions } from '../core/service/value-completions';
import { diskFiles } from '../runner/system/disk-files';
import { learnedSchemasOf } from './documents/job-kind';
import { folderOf, type Snapshot, type Workspace } from './documents/workspace';

type Answer<Method extends LanguageMethod> = (
  params: ParamsOf<Method>,
  snapshot: Snapshot,
) => ResultOf<Method> | Promise<ResultOf<Method>>;

/** Answers the requests of core/protocol/language.ts. */
export function serveCanvasRequests(connection: Connection, workspace: Workspace): void {
  function serve<Method extends LanguageMethod>(method: Method, answer: Answer<Method>): void {
    connection.onRequest(method, async (params: ParamsOf<Method>) =>
      answer(params, await workspace.snapshot(params.uri)),
    );
  }

  connection.onRequest('jobgraph/lintDraft', async ({ uri, ...draft }: ParamsOf<'jobgraph/lintDraft'>) => {
    const folder = folderOf(uri);
    return lintDraft(draft, folder ? diskFiles(folder) : NO_FILES, {
      folder,
      learned: await learnedSchemasOf(uri),
    });
  });

  serve('jobgraph/ignoreInProject', ({ uri, code }) => workspace.ignoreInProject(uri, code));

  serve('jobgraph/analysis', (_, { text, service: { problems, model } }) => ({
    version: text.version,
    problems: [...problems],
    ...(isJobModel(model) ? shownColumns(model.linted) : { columnLists: [], columnsAt: {} }),
  }));

  serve('jobgraph/fieldProblems', async ({ node, path, value }, { source, service }) => {
    const draft = value === undefined ? undefined : service.model.editsFor([{ kind: 'set', node, path, value }]);
    const { problems } =
      draft?.ok && draft.edits.length > 0
        ? await service.model.relint(applyTextEdits(source.text, draft.edits))
        : service;
    return problems.filter((problem) => problem.node === node && startsWith(problem.path, path));
  });

  serve('jobgraph/fieldCompletions', ({ node, ...typed }, { service: { model } }) => {
    const item = model.items.find(({ id }) => id === node);
    return node !== undefined && !item ? [] : valueCompletions(model, { ...typed, item });
  });

  serve('jobgraph/lineage', ({ node, index }, snapshot) => lineageOf(jobIn(snapshot).columns, node, index));

  serve('jobgraph/compiled', ({ to }, snapshot) => ({
    version: snapshot.text.version,
    ...compiledJob(jobIn(snapshot), to),
  }));
}

function jobIn({ service: { model } }: Snapshot): LintedJob {
  if (!isJobModel(model)) throw new ResponseError(LSPErrorCodes.RequestFailed, 'This is not a job file.');
  return model.linted;
}
