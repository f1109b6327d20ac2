import type { Call, Expression, Item } from '../../syntax/sql/ast';
import { BOOLEAN, commonType, UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import { checkComparison } from './comparisons';
import { callType, itemType, operationType, parameterTypes } from './function-types';
import { queryColumns } from './query-columns';
import type { Resolver } from './resolver';
import { starColumns } from './select-list';
import { newColumn, tableOf, type Scope } from './table';

/** Resolves every name in an expression, and gives its type where that is certain. */
export function typeOf(expression: Expression, scope: Scope, resolver: Resolver): DataType {
  const of = (inner: Expression): DataType => typeOf(inner, scope, resolver);
  switch (expression.kind) {
    case 'literal':
      return expression.type;
    case 'opaque':
      return UNKNOWN;
    case 'angled':
      resolver.angled(expression.name);
      return UNKNOWN;
    case 'column':
      return resolver.name(expression.parts, scope).type;
    case 'star':
      starColumns(expression, scope, resolver);
      return UNKNOWN;
    case 'field':
      return resolver.field(of(expression.base), expression.name);
    case 'subscript': {
      const base = of(expression.base);
      of(expression.index);
      return itemType(base);
    }
    case 'cast':
      of(expression.operand);
      return expression.type;
    case 'operation':
      return operationType(expression.operators, expression.operands.map(of));
    case 'predicate':
      checkComparison(expression.comparison, expression.operands.map(of), resolver);
      return BOOLEAN;
    case 'case':
      checkComparison(expression.comparison, expression.tests.map(of), resolver);
      return commonType(expression.results.map(of));
    case 'struct':
      return structType(expression.items, scope, resolver);
    case 'lambda':
      return lambdaType(expression, [], scope, resolver);
    case 'subquery': {
      const { columns, complete } = queryColumns(expression.query, scope, resolver);
      return complete && columns.length === 1 ? (columns[0]?.type ?? UNKNOWN) : UNKNOWN;
    }
    case 'call': {
      const { name, types } = resolveCall(expression, scope, resolver);
      // Named arguments come in any order, and a star stands for any number.
      const isOrdered = !expression.hasNamedArguments && (name === 'count' || !expression.arguments.some(isStar));
      return isOrdered ? callType(name, types, expression.arguments) : UNKNOWN;
    }
  }
}

const isStar = (expression: Expression): boolean => expression.kind === 'star';

/** The built-in function's name, or nothing, and the types of its arguments. */
export function resolveCall(
  call: Call,
  scope: Scope,
  resolver: Resolver,
  mayBeUnknown = false,
): { name: string; types: DataType[] } {
  const known = resolver.function(call.name, mayBeUnknown);
  const name = known?.name ?? '';
  const wasInAggregate = resolver.inAggregate;
  resolver.inAggregate ||= !known || known.group === 'agg';
  const types: DataType[] = [];
  for (const argument of call.arguments) {
    const parameters = argument.kind === 'lambda' ? parameterTypes(name, types[0]) : [];
    if (argument.kind === 'lambda') types.push(lambdaType(argument, parameters, scope, resolver));
    // The star of `count(*)` stands for rows, so the count owes nothing to any column.
    else types.push(name === 'count' && isStar(argument) ? UNKNOWN : typeOf(argument, scope, resolver));
  }
  for (const clause of call.clauses) typeOf(clause, scope, resolver);
  resolver.inAggregate = wasInAggregate;
  return { name, types };
}

function lambdaType(
  lambda: Expression & { kind: 'lambda' },
  types: DataType[],
  scope: Scope,
  resolver: Resolver,
): DataType {
  const variables = lambda.parameters.map((name, index) =>
    newColumn(name.text, types[index] ?? UNKNOWN, resolver.place),
  );
  return typeOf(lambda.body, { table: tableOf(variables), kind: 'variables', next: scope }, resolver);
}

function structType(items: Item[], scope: Scope, resolver: Resolver): DataType {
  let complete = true;
  const fields = items.flatMap(({ expression, aliases }, index): readonly StructField[] => {
    if (expression.kind === 'star') {
      const table = starColumns(expression, scope, resolver);
      complete &&= table.complete && items.length === 1;
      return table.columns;
    }
    const type = typeOf(expression, scope, resolver);
    const name = aliases[0] ?? (expression.kind === 'column' ? expression.parts.at(-1) : undefined);
    if (name) return [{ name: name.text, type }];
    if (expression.kind === 'literal') return [{ name: `col${index + 1}`, type }];
    complete = false;
    return [];
  });
  return { kind: 'struct', fields, complete };
}
