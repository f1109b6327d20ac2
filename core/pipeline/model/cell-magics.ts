/** A cell may name its own language on its first line, as Jupyter and Databricks each write it. */

/** Databricks saves a cell of another language as comments. */
const COMMENTED = /^[ \t]*(?:#|--|\/\/) ?MAGIC(?: |$)/;
const NEUTRAL = /^\s*(?:$|#|--|\/\/)/;
const LANGUAGE = /^(\s*)%%?(sql|sparksql|python|pyspark|py|md-sandbox|md|markdown|skip|scala|r)(?![\w-])/i;
// Colab leaves this above the magics that it turns into plain comments.
const HIDDEN_BY_COLAB = /^# Commented out IPython magic/m;

export interface UnwrappedCell {
  language: string;
  /** With as many lines as were written. */
  source: string;
}

/** Undefined where code and commented magics are mixed, so that it cannot be told what is meant to run. */
export function unwrapCell(written: string, language: string): UnwrappedCell | undefined {
  const lines = written.split('\n');
  if (HIDDEN_BY_COLAB.test(written)) return undefined;
  const isCommented = lines.some((line) => COMMENTED.test(line) && /MAGIC\s+[%!]/.test(line));
  if (isCommented && !lines.every((line) => NEUTRAL.test(line))) return undefined;
  const first = lines.findIndex((line) => !NEUTRAL.test(line));
  const code = lines.map((line, at) => {
    if (isCommented) return COMMENTED.test(line) ? line.replace(COMMENTED, '') : '';
    return at < first ? '' : line;
  });
  const named = LANGUAGE.exec(code.join('\n'))?.[2]?.toLowerCase();
  if (named)
    return {
      language: /^(md|markdown|skip)/.test(named) ? 'markdown' : named.replace(/^py$/, 'python'),
      source: code.join('\n').replace(LANGUAGE, '$1'),
    };
  // Any other magic is refused as it is in Python.
  return isCommented || lines[first]?.trimStart().startsWith('%')
    ? { language: 'python', source: code.join('\n') }
    : { language, source: written };
}
