/** What all the language-model tools share. */
import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { JOB_SUFFIX } from '../../core/model/job';
import { exists } from '../workbench/active-files';

/** `confirmation` gives what VS Code asks the user before it calls the tool, if anything. */
export function tool<Input>(
  name: string,
  schema: z.ZodType<Input>,
  answer: (input: Input, token: vscode.CancellationToken) => string | Promise<string>,
  confirmation?: (input: Input) => Promise<vscode.LanguageModelToolConfirmationMessages | undefined>,
): vscode.Disposable {
  const parse = (input: unknown): Input => {
    const parsed = schema.safeParse(input);
    if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
    return parsed.data;
  };
  return vscode.lm.registerTool(name, {
    prepareInvocation: async ({ input }) => ({ confirmationMessages: await confirmation?.(parse(input)) }),
    invoke: async ({ input }, token) =>
      new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(await answer(parse(input), token))]),
  });
}

/** A relative path starts at the workspace folder that has such a file, or else at the first. */
export async function jobUri(given: string): Promise<vscode.Uri> {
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
