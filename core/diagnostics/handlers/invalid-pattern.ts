import { patternFault } from '../../syntax/java-pattern';
import type { Diagnostic } from '../framework/diagnostic';
import { replaceWord } from '../framework/fixes';
import { plainString, sqlTexts } from '../framework/sql-texts';
import type { FieldContext } from '../framework/subject';

const TAKES_PATTERN = /^(?:REGEXP_\w+|RLIKE|REGEXP|SPLIT)$/;

export const invalidPattern: Diagnostic<FieldContext> = {
  code: 'invalid-pattern',
  severity: 'error',
  help: 'A regular expression, in a rule or in SQL, has a bracket with no partner or repeats nothing, so Java refuses it.',
  fixHelp: 'Escapes the character, so that it stands for itself.',
  isLocal: true,
  *diagnose({ subjects }) {
    for (const { owner, shaped } of subjects) {
      for (const { path, shape, value } of shaped) {
        if (shape.kind !== 'text' || shape.role !== 'regex' || typeof value !== 'string') continue;
        const word = patternFault(value);
        if (!word) continue;
        const character = value.slice(word.start, word.end);
        const fix = replaceWord(`Match the character ${character}`, { owner, path }, value, word, `\\${character}`);
        yield { owner, path, word, message: word.message, fixes: [fix] };
      }
    }
    for (const { owner, path, text, tokens } of sqlTexts(subjects, /rlike|regexp|split/i)) {
      for (const [at, token] of tokens.entries()) {
        const key = (offset: number): string => tokens[at + offset]?.key ?? '';
        // After the operator, or as the second argument where the first is a plain name.
        const isOperand = ['RLIKE', 'REGEXP'].includes(key(-1)) && key(1) !== '||' && tokens[at + 1]?.kind !== 'string';
        const isArgument = key(-1) === ',' && key(-3) === '(' && TAKES_PATTERN.test(key(-4)) && /^[,)]$/.test(key(1));
        const fault = isOperand || isArgument ? patternFault(plainString(token) ?? '') : undefined;
        if (!fault) continue;
        const word = { start: token.start + 1 + fault.start, end: token.start + 1 + fault.end };
        const character = text.slice(word.start, word.end);
        const fix = replaceWord(`Match the character ${character}`, { owner, path }, text, word, `\\\\${character}`);
        yield { owner, path, word, message: fault.message, fixes: [fix] };
      }
    }
  },
};
