import { lineAt, treeAt, type JsonDocument, type SyntaxProblem } from '../../core/syntax/json-document';

export type Breakage = SyntaxProblem & { line: number };

/** Why a text cannot be shown or edited as a `kind` of file, whose items are under `listKey`. */
export function whyBroken(
  { text, tree, syntaxErrors, tooNew }: JsonDocument & { tooNew: boolean },
  kind: string,
  listKey: string,
): Breakage | undefined {
  const list = treeAt(tree, [listKey]);
  const found =
    syntaxErrors[0] ||
    (tooNew && { ...treeAt(tree, ['version']), message: 'A newer Jobgraph wrote this file. Update the extension.' }) ||
    (tree && tree.type !== 'object' && { ...tree, message: `A ${kind} is an object, in braces.` }) ||
    (list && list.type !== 'array' && { ...list, message: `"${listKey}" must be a list, in square brackets.` });
  if (!found) return undefined;
  const { offset = 0, length = 0, message } = found;
  return { offset, length, message, line: lineAt(text, offset) };
}
