/** Takes SQL apart as text, so that the parts can be put together again. */
import { tokenize } from './lexer';
import { parseSqlExpression } from './parse';

/** What AND joins at the top of a condition. */
export function conjuncts(condition: string): string[] {
  const parts: string[] = [];
  let [start, depth, inBetween] = [0, 0, false];
  for (const token of tokenize(condition)) {
    depth += Number(['(', '[', 'CASE'].includes(token.key)) - Number([')', ']', 'END'].includes(token.key));
    if (depth !== 0) continue;
    if (token.key === 'OR') return [condition];
    if (token.kind === 'end' || (token.key === 'AND' && !inBetween)) {
      parts.push(condition.slice(start, token.start).trim());
      start = token.end;
    }
    if (token.key === 'BETWEEN' || token.key === 'AND') inBetween = token.key === 'BETWEEN';
  }
  return parts.length > 1 && parts.every((part) => parseSqlExpression(part).whole) ? parts : [condition];
}

/** A comment at its end would swallow what is written after it. Hints stay. */
export function withoutComments(sql: string): string {
  return tokenize(sql)
    .filter(({ kind, text }) => kind === 'comment' && !text.startsWith('/*+'))
    .reduceRight((rest, { start, end }) => `${rest.slice(0, start)} ${rest.slice(end)}`, sql)
    .trim();
}
