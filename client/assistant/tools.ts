import path from 'node:path';
import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import { z } from 'zod';
import { catalogGuide } from '../../core/assistant/catalog-guide';
import { columnsAnswer, lintAnswer } from '../../core/assistant/tool-answers';
import { JOB_SUFFIX } from '../../core/model/job';
import { exists } from '../workbench/active-files';
import { lintDraft } from './lint-draft';

const jobInput = z.object({ path: z.string(), text: z.string().optional() });

/** The tools that package.json declares. None of them changes anything. */
export function registerTools(client: BaseLanguageClient): vscode.Disposable[] {
  async function lint(input: z.infer<typeof jobInput>) {
    const uri = await jobUri(input.path);
    const own = (await exists(uri)) ? (await vscode.workspace.openTextDocument(uri)).getText() : undefined;
    const text = input.text ?? own;
    if (text === undefined)
      throw new Error(`There is no file ${input.path}. Create it, or pass its content as "text".`);
    return { text, linted: await lintDraft(client, uri, { text, own: own ?? '', named: [] }) };
  }
  return [
    tool('jobgraph_describe_catalog', z.object({ formats: z.array(z.string()).optional() }), ({ formats = [] }) =>
      catalogGuide(formats.join(' ')),
    ),
    tool('jobgraph_lint_job', jobInput, async (input) => {
      const { text, linted } = await lint(input);
      return lintAnswer(text, linted);
    }),
    tool('jobgraph_columns_at_node', jobInput.extend({ node: z.string() }), async (input) =>
      columnsAnswer(input.node, (await lint(input)).linted),
    ),
  ];
}

function tool<Input>(
  name: string,
  schema: z.ZodType<Input>,
  answer: (input: Input) => string | Promise<string>,
): vscode.Disposable {
  return vscode.lm.registerTool(name, {
    async invoke({ input }) {
      const parsed = schema.safeParse(input);
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(await answer(parsed.data))]);
    },
  });
}

/** A relative path starts at the workspace folder that has such a file, or else at the first. */
async function jobUri(given: string): Promise<vscode.Uri> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const candidates = folders
    .map(({ uri }) => vscode.Uri.file(path.resolve(uri.fsPath, given)))
    .filter((uri) => vscode.workspace.getWorkspaceFolder(uri));
  const [first] = candidates;
  if (!first || !given.endsWith(JOB_SUFFIX))
    throw new Error(`"path" must name a *${JOB_SUFFIX} file inside the workspace.`);
  for (const uri of candidates) if (await exists(uri)) return uri;
  return first;
}
