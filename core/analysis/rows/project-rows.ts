import { entryOf } from '../../catalog/catalog';
import type { JobNode } from '../../model/job';
import { asText, valueAt, type JsonPath } from '../../syntax/json';
import type { Expression } from '../../syntax/sql/ast';
import { callsIn, groupOf } from '../../syntax/sql/calls';
import { parseSqlExpression, parseSqlItem } from '../../syntax/sql/parse';
import type { NodeColumns } from '../columns/model';
import {
  bounded,
  computedFrom,
  dependency,
  sideOf,
  valueNamed,
  valueOf,
  valuesIn,
  type Rows,
  type Value,
} from './model';

/** The same rows, under the names and with the new columns that a transform gives them. */
export function withColumnsOf(node: JobNode, input: Rows, { output }: NodeColumns): Rows {
  const named = new Map(input.named);
  const dependencies = [...input.dependencies];
  const rows: Rows = { ...input, named };
  const textAt = (path: JsonPath): string => asText(valueAt(node.values, path));
  const computed = (inputs: Value[]): Value => {
    const value = computedFrom(inputs);
    dependencies.push(dependency(inputs, value));
    return value;
  };
  /** What is made of several rows, such as a rank or a share, may be there to set their copies right. */
  const ofManyRows = (): Value => ({ repeatedBy: [], variesIn: input.fanOuts });
  const evaluated = (seen: Rows, expression: Expression): Value => {
    if (expression.kind === 'column' && expression.parts.length === (sideOf(expression) ? 2 : 1))
      return valueOf(seen, expression);
    const spansRows = callsIn(expression).some((call) => call.isWindow || /agg|generator/.test(groupOf(call) ?? ''));
    return spansRows ? ofManyRows() : computed(valuesIn(seen, expression));
  };

  for (const effect of entryOf(node.type)?.columns?.(node.values) ?? []) {
    if (effect.kind === 'rename') {
      named.set(effect.to.toLowerCase(), valueNamed(rows, effect.from));
    } else if (effect.kind === 'set') {
      const value = effect.expression
        ? evaluated(rows, parseSqlExpression(textAt(effect.expression)).tree)
        : node.type === 'cast'
          ? computed([valueNamed(rows, effect.name)])
          : ofManyRows();
      named.set(effect.name.toLowerCase(), value);
    } else if (effect.kind === 'select') {
      for (const path of effect.items.filter(([field]) => field !== 'by')) {
        const { expression, aliases } = parseSqlItem(textAt(path)).tree;
        const names = aliases.length === 0 && expression.kind === 'column' ? expression.parts.slice(-1) : aliases;
        for (const { text } of names) named.set(text.toLowerCase(), evaluated(input, expression));
      }
    } else if (effect.kind === 'reshape') {
      for (const { key, origin, parents } of output.columns) {
        if (origin.node === node) named.set(key, valueNamed(input, parents[0]?.name ?? ''));
      }
    }
  }
  return { ...rows, dependencies: bounded(dependencies) };
}
