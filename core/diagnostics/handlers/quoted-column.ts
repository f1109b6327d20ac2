import type { Column, ColumnAnalysis } from '../../analysis/columns/model';
import { columnsNamed } from '../../analysis/columns/table';
import type { Job, JobNode } from '../../model/job';
import { nameOf, type Token } from '../../syntax/sql/lexer';
import { quoteName } from '../../syntax/sql/quote';
import { replaceWord } from '../framework/fixes';
import type { Report, Diagnostic } from '../framework/diagnostic';
import { plainString, sqlTexts, type SqlText } from '../framework/sql-texts';
import type { FieldContext } from '../framework/subject';

const COMPARISONS = new Set(['=', '==', '!=', '<>', '<', '<=', '>', '>=', 'LIKE', 'ILIKE', 'RLIKE', 'BETWEEN', 'IN']);
/** After these, a string is the value that something else is compared with, or a key. */
const BEFORE_TEXT = new Set([...COMPARISONS, '<=>', '[', '||', 'THEN', 'ELSE', 'FROM']);

export const quotedColumn: Diagnostic<FieldContext & { columns?: ColumnAnalysis; job?: Job }> = {
  code: 'quoted-column',
  severity: 'error',
  help: 'A column’s name is in quotes, as in `"unit price" > 0`. Spark reads both kinds of quote as text, the same in every row. Where that may be meant, as in `"city" AS label`, it is a warning, and only for double quotes.',
  fixHelp: 'Writes it as a name.',
  isLocal: true,
  *diagnose({ subjects, columns, job }) {
    if (String(job?.configs['spark.sql.ansi.doubleQuotedIdentifiers']).toLowerCase() === 'true') return;
    for (const sql of sqlTexts(subjects, /['"]/)) {
      const flow = columns?.nodes.get(sql.owner as JobNode);
      yield* quotedColumnsIn(sql, [...(flow?.input.columns ?? []), ...(flow?.second?.columns ?? [])]);
    }
  },
};

function* quotedColumnsIn({ owner, path, text, tokens }: SqlText<Report['owner']>, known: Column[]): Iterable<Report> {
  // A text beside the column of its name is a label, as in `named_struct("id", id)`.
  const named = new Set(tokens.map((token) => nameOf(token).toLowerCase()));
  for (const [at, token] of tokens.entries()) {
    const name = plainString(token);
    if (!name || BEFORE_TEXT.has(tokens[at - 1]?.key ?? '')) continue;
    const [isDouble, isKnown] = [token.text.startsWith('"'), columnsNamed(known, name).length > 0];
    const isCertain = (isKnown || (isDouble && /^\p{L}/u.test(name))) && needsAColumn(tokens, at, isKnown);
    if (!isCertain && (!isDouble || !isKnown || named.has(name.toLowerCase()))) continue;
    const right = quoteName(name);
    const remedy = `For the column write ${right}${isCertain && isKnown ? '' : `; for the text, '${name}'`}.`;
    yield {
      owner,
      path,
      word: token,
      message: `In Spark SQL, ${token.text} is text, the same in every row. ${remedy}`,
      severity: isCertain ? undefined : 'warning',
      fixes: [replaceWord(`Change to ${right}`, { owner, path }, text, token, right)],
    };
  }
}

/** Whether a constant makes no sense here: it is tested against constants, multiplied or totalled. */
function needsAColumn(tokens: Token[], at: number, isKnown: boolean): boolean {
  const key = (offset: number): string => tokens[at + offset]?.key ?? '';
  if (key(1) === 'IS') return key(key(2) === 'NOT' ? 3 : 2) === 'NULL';
  if (['*', '/'].includes(key(1)) || ['*', '/'].includes(key(-1))) return true;
  // `max("Y")` is a way to give a group a flag.
  if (key(-1) === '(' && key(1) === ')') return (isKnown ? /^(SUM|AVG|MIN|MAX)$/ : /^(SUM|AVG)$/).test(key(-2));
  const operator = key(1) === 'NOT' ? 2 : 1;
  return COMPARISONS.has(key(operator)) && comparesWithConstants(tokens, at + operator);
}

function comparesWithConstants(tokens: Token[], operator: number): boolean {
  const isConstant = (at: number): boolean => tokens[at]?.kind === 'number' || plainString(tokens[at]) !== undefined;
  const isList = tokens[operator]?.key === 'IN';
  let last = operator + (isList ? 2 : 1);
  while (isList && isConstant(last) && tokens[last + 1]?.key === ',') last += 2;
  if (tokens[operator]?.key === 'BETWEEN' && isConstant(last)) last += 2;
  const next = tokens[last + 1];
  return isConstant(last) && (next?.kind !== 'symbol' || [')', ',', ';'].includes(next.key));
}
