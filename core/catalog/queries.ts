import { asText, type JsonObject } from '../syntax/json';
import { fieldsOf } from './catalog';
import { shapedValues } from '../metamodel/walk';

/** The SQL of a node that may read a table, each value as a whole query. */
export function queriesIn(values: JsonObject): string[] {
  return shapedValues(fieldsOf(values), values).flatMap(({ shape, value }) =>
    shape.kind === 'sql' && /\bfrom\b/i.test(asText(value))
      ? [shape.grammar === 'query' ? asText(value) : `SELECT ${asText(value)}`]
      : [],
  );
}
