/** Finds text that is tested for being equal to a number. The run guards every such test, whatever is known here. */
import { asText, valueAt } from '../../syntax/json';
import { solePlaceholder } from '../../syntax/placeholders';
import type { Comparison } from '../../syntax/sql/ast';
import { UNKNOWN, type DataType } from '../../syntax/sql/data-type';
import type { Resolver } from './resolver';

const EQUALITY = ['=', '==', '!=', '<>', '<=>', 'IN', 'IS', 'CASE'];
const EXACT_NUMBER = /^['"]-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?['"]$/;

export const isTextType = (type: DataType): boolean => type.kind === 'simple' && type.name === 'string';

export const isNumberType = (type: DataType): boolean =>
  type.kind === 'simple' && /^(?:(?:tiny|small|big)?int|float|double|decimal.*)$/.test(type.name);

/** `types` are those of the comparison's operands, in order. */
export function checkComparison(comparison: Comparison | undefined, types: DataType[], resolver: Resolver): void {
  if (!comparison || !EQUALITY.includes(comparison.operator)) return;
  const sql = asText(valueAt(resolver.place.node.values, resolver.place.path));
  const operands = comparison.operands.map((range, index) => {
    const text = sql.slice(range.start, range.end);
    const placeholder = solePlaceholder(text);
    const type = placeholder?.kind === 'param' ? resolver.paramType(placeholder.name) : (types[index] ?? UNKNOWN);
    return { ...range, text, type };
  });
  // A value in quotes that is filled in may well be plain digits.
  const text = operands.find(
    ({ type, text: own }) => isTextType(type) && !EXACT_NUMBER.test(own) && !own.includes('{'),
  );
  const numbers = operands.filter(({ type }) => isNumberType(type));
  const [first, last] = [numbers[0], numbers.at(-1)];
  if (!text || !first || !last) return;
  const asTextual = numbers.reduceRight(
    (whole, { start, end, text: own }) =>
      whole.slice(0, start) + (/^-?[\d.]+$/.test(own) ? `'${own}'` : `CAST(${own} AS STRING)`) + whole.slice(end),
    sql.slice(0, last.end),
  );
  const message = `${text.text} is text and ${first.text} is a number, so text such as 007 fails the run. Give both one type.`;
  resolver.report('text-meets-number', { start: first.start, end: last.end }, message, false, [
    asTextual.slice(first.start),
  ]);
}
