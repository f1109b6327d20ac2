/** The logic of a condition. */
import type { Expression } from './ast';
import { calledName, partsOf } from './calls';

export type ColumnName = Extract<Expression, { kind: 'column' }>;

/** Common functions that give NULL for a first argument of NULL. Any other may not. */
const STRICT_FUNCTIONS = new Set(
  `abs add_months contains date date_add date_format date_sub datediff day endswith floor hour length lower ltrim month
   regexp_like round rtrim startswith substr substring to_date to_timestamp trim upper year`.split(/\s+/),
);

export const columnsIn = (expression: Expression): ColumnName[] =>
  [...partsOf(expression)].filter((part) => part.kind === 'column');

/** The terms that must all hold. */
export function conjunctsOf(condition: Expression): Expression[] {
  const isConjunction = condition.kind === 'predicate' && condition.connectives?.every((word) => word === 'AND');
  return isConjunction ? condition.operands.flatMap(conjunctsOf) : [condition];
}

/** The two sides of `a = b`. */
export function equalSides(term: Expression): [Expression, Expression] | undefined {
  if (term.kind !== 'predicate' || !['=', '==', '<=>'].includes(term.comparison?.operator ?? '')) return undefined;
  const [first, second] = term.operands;
  return first && second && [first, second];
}

/** A column that keeps the condition from being true, where all that `isNull` picks are NULL. */
export function rejectedNull(condition: Expression, isNull: (column: ColumnName) => boolean): ColumnName | undefined {
  if (condition.kind !== 'predicate' || !condition.connectives) return propagatedNull(condition, isNull);
  // AND binds tighter than OR.
  const alternatives: (ColumnName | undefined)[] = [];
  for (const [index, operand] of condition.operands.entries()) {
    const earlier = condition.connectives[index - 1] === 'AND' ? alternatives.pop() : undefined;
    alternatives.push(earlier ?? rejectedNull(operand, isNull));
  }
  return alternatives.includes(undefined) ? undefined : alternatives[0];
}

/** A column whose NULL makes the whole expression NULL. */
function propagatedNull(expression: Expression, isNull: (column: ColumnName) => boolean): ColumnName | undefined {
  if (expression.kind === 'column') return isNull(expression) ? expression : undefined;
  for (const operand of strictOperands(expression)) {
    const column = propagatedNull(operand, isNull);
    if (column) return column;
  }
  return undefined;
}

function strictOperands(expression: Expression): Expression[] {
  if (expression.kind === 'cast') return [expression.operand];
  if (expression.kind === 'operation') return expression.operands;
  if (expression.kind === 'call')
    return STRICT_FUNCTIONS.has(calledName(expression)) && expression.plain ? expression.arguments.slice(0, 1) : [];
  if (expression.kind !== 'predicate' || expression.connectives) return [];
  const { operands, comparison } = expression;
  // NULL NOT IN a subquery with no rows is true.
  if (/\bIS\b|<=>/.test(comparison?.operator ?? '') || operands.some(({ kind }) => kind === 'subquery')) return [];
  return /^[A-Z]/.test(comparison?.operator ?? '') ? operands.slice(0, 1) : operands;
}
