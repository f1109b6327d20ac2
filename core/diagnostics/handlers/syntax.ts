import { createScanner } from 'jsonc-parser';
import { treeAt, type SyntaxProblem } from '../../syntax/json-document';
import { endOf } from '../../syntax/locate';
import type { Report, Diagnostic } from '../framework/diagnostic';
import type { LintedFile } from '../framework/run-diagnostics';
import { causeOf } from '../framework/syntax-causes';

export const syntax: Diagnostic<LintedFile> = {
  code: 'syntax',
  severity: 'error',
  help: 'The text is not JSON. Comments, trailing commas, a byte order mark and any line ends are accepted. The message names the usual causes: curly or single quotes, invisible spaces, a lone backslash, a merge conflict, an encoding other than UTF-8.',
  fixHelp: 'Straightens quotes, replaces invisible spaces, doubles backslashes, adds a missing comma.',
  isLocal: true,
  *diagnose(file) {
    for (const error of firstOfEachDamage(file)) {
      const { text } = file.json;
      const cause = causeOf(text, error);
      const offset = Math.min(error.offset, text.length);
      yield {
        path: [],
        span: { offset, length: Math.min(error.length, text.length - offset) },
        message: error.message,
        ...cause,
      };
      // A cause with a name is a habit of whatever wrote the file, and accounts for the rest.
      if (cause?.message) return;
    }
    if (file.json.syntaxErrors.length === 0) yield* undecodedCharacter(file.json.text);
  },
};

/** One slip throws the parser off for a while. It is back on track once it has read a whole item of the main list. */
function firstOfEachDamage({ json, listKey }: LintedFile): SyntaxProblem[] {
  const items = treeAt(json.tree, [listKey])?.children ?? [];
  const errors = json.syntaxErrors;
  let next = 0;
  return errors.filter((error, index) => {
    const previous = errors[index - 1];
    if (!previous) return true;
    while ((items[next]?.offset ?? Infinity) < previous.offset) next++;
    const item = items[next];
    return item?.type === 'object' && endOf(item) < error.offset && error.offset < json.text.trimEnd().length - 1;
  });
}

/** U+FFFD is what bytes that are not UTF-8 turn into. Run as it is, a filter on such a name would match nothing. */
function* undecodedCharacter(text: string): Iterable<Report> {
  if (!text.includes('\uFFFD')) return;
  const scanner = createScanner(text, true);
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const index = text.slice(start, scanner.getPosition()).indexOf('\uFFFD');
    if (index < 0) continue;
    const message =
      'This character was lost, since the file is not saved as UTF-8. Reopen it with its own encoding, such as Windows-1252, and save it as UTF-8.';
    return yield { path: [], span: { offset: start + index, length: 1 }, message };
  }
}
