/** Which of an expression's calls work on many rows. A subquery's are its own. */
import type { Call, Expression } from './ast';
import { SQL_FUNCTIONS } from './functions';

export const calledName = (call: Call): string => call.name.map(({ text }) => text.toLowerCase()).join('.');

/** Undefined for a function that Spark does not have built in, which may be of any kind. */
export const groupOf = (call: Call): string | undefined => SQL_FUNCTIONS.get(calledName(call))?.group;

export const isAggregate = (call: Call): boolean => groupOf(call) === 'agg' && !call.isWindow;

/** The expression and all that is in it, but for what lies in those that `stopsAt` picks. */
export function* partsOf(
  expression: Expression,
  stopsAt: (part: Expression) => boolean = () => false,
): Generator<Expression> {
  yield expression;
  if (!stopsAt(expression)) for (const child of childrenOf(expression)) yield* partsOf(child, stopsAt);
}

export const callsIn = (expression: Expression): Call[] =>
  [...partsOf(expression)].filter((part) => part.kind === 'call');

function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'field':
      return [expression.base];
    case 'subscript':
      return [expression.base, expression.index];
    case 'cast':
      return [expression.operand];
    case 'operation':
    case 'predicate':
      return expression.operands;
    case 'case':
      return [...expression.tests, ...expression.results];
    case 'struct':
      return expression.items.map((item) => item.expression);
    case 'lambda':
      return [expression.body];
    case 'call':
      return [...expression.arguments, ...expression.clauses];
    default:
      return [];
  }
}
