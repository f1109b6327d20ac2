import * as vscode from 'vscode';
import type { BaseLanguageClient } from 'vscode-languageclient';
import * as z from 'zod';
import { catalogGuide } from '../../core/assistant/catalog-guide';
import { columnsAnswer, lintAnswer } from '../../core/assistant/tool-answers';
import { exists } from '../workbench/active-files';
import { lintDraft } from './lint-draft';
import { jobUri, tool } from './tool';

const jobInput = z.object({ path: z.string(), text: z.string().optional() });

/** The tools that help to write a job. None of them changes anything. */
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
