import { replaceWord } from '../framework/fixes';
import type { Diagnostic } from '../framework/diagnostic';
import { sqlTexts } from '../framework/sql-texts';
import type { FieldContext } from '../framework/subject';

const TESTS = new Map([
  ['=', 'IS NULL'],
  ['==', 'IS NULL'],
  ['!=', 'IS NOT NULL'],
  ['<>', 'IS NOT NULL'],
]);

export const nullComparison: Diagnostic<FieldContext> = {
  code: 'null-comparison',
  severity: 'error',
  help: 'SQL has `= NULL` or `!= NULL`. Neither is ever true, so a filter would drop every row.',
  fixHelp: 'Writes `IS NULL` or `IS NOT NULL`.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, path, text, tokens } of sqlTexts(subjects, /[=>]\s*null/i)) {
      // After SET, as in pipe syntax, `=` assigns.
      if (tokens.some(({ key }) => key === 'SET')) continue;
      for (const [at, operator] of tokens.entries()) {
        const [test, operand] = [TESTS.get(operator.key), tokens[at + 1]];
        if (!test || operand?.key !== 'NULL') continue;
        const word = { start: operator.start, end: operand.end };
        const gap = tokens[at - 1]?.end === operator.start ? ' ' : '';
        const fix = replaceWord(`Change to ${test}`, { owner, path }, text, word, gap + test);
        yield { owner, path, word, message: `${operator.key} NULL is true of no row. Write ${test}.`, fixes: [fix] };
      }
    }
  },
};
