import { entryOf } from '../catalog/catalog';
import type { Shape } from '../metamodel/field';
import type { ShapedValue } from '../metamodel/walk';
import type { JobNode } from '../model/job';
import { asText } from '../syntax/json';
import { isSoleParam } from '../syntax/placeholders';
import { tokenize, type Token } from '../syntax/sql/lexer';

/** Whether parameters and `${env:…}` are filled into a text of this shape. */
export function takesParams(shape: Shape): boolean {
  return shape.kind === 'sql' ? shape.grammar !== 'schema' : shape.kind === 'text' && shape.fills === true;
}

/** Whether a parameter stands for the name of a column, or of several. */
export function isNameParam({ shape, value }: Pick<ShapedValue, 'shape' | 'value'>): boolean {
  return shape.kind === 'column' && shape.fills === true && isSoleParam(asText(value));
}

export const isFilled = (text: Pick<ShapedValue, 'shape' | 'value'>): boolean =>
  takesParams(text.shape) || isNameParam(text);

/** The file's settings and the quality destinations lie outside the flow, so no `collect` comes before them. */
export function takesVariables(shape: Shape, node: JobNode | undefined): boolean {
  return takesParams(shape) && node !== undefined && entryOf(node.type)?.section !== 'quality';
}

// prettier-ignore
const WORDS_BEFORE_A_VALUE = new Set([
  'AND', 'BETWEEN', 'BY', 'CASE', 'DISTINCT', 'DIV', 'ELSE', 'FROM', 'HAVING', 'ILIKE', 'IN', 'INTERVAL', 'LIKE', 'LIMIT',
  'NOT', 'OFFSET', 'ON', 'OR', 'REGEXP', 'RLIKE', 'SELECT', 'THEN', 'WHEN', 'WHERE',
]);

/** `value` is where a value may start. `operator` is after one, or after the name of a type such as `array`. */
export type SqlSpot = 'string' | 'comment' | 'name' | 'value' | 'operator';

/** Tells what kind of place each index of a SQL text is. Ask in rising order. */
export function sqlSpots(sql: string): (index: number) => { spot: SqlSpot; token: Token | undefined } {
  const tokens = tokenize(sql);
  let next = 0;
  let token: Token | undefined;
  return (index) => {
    for (; (tokens[next]?.start ?? index) < index; next++) if (tokens[next]?.kind !== 'comment') token = tokens[next];
    const around = index < (tokens[next - 1]?.end ?? 0) ? tokens[next - 1] : undefined;
    if (around?.kind === 'string' || around?.kind === 'comment') return { spot: around.kind, token: around };
    if (around?.kind === 'quoted') return { spot: 'name', token: around };
    const startsValue =
      !token || (token.kind === 'symbol' ? !')]'.includes(token.key) : WORDS_BEFORE_A_VALUE.has(token.key));
    return { spot: startsValue ? 'value' : 'operator', token };
  };
}

/** Whether the bracket at `index` belongs to a regular expression, as in `(?<year>`, `\k<year>` or `\p{L}`. */
export function isRegexBracket(text: string, index: number): boolean {
  return /(\(\?P?|\\[pPxNkb]?)$/.test(text.slice(Math.max(0, index - 3), index));
}
