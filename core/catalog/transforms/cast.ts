import { asObject, asText, type JsonObject } from '../../syntax/json';
import { literal } from '../../syntax/python';
import { quoteName } from '../../syntax/sql/quote';
import type { NodeEntry } from '../../metamodel/entry';
import { COLUMN, mapOf, sql, TRANSFORM } from '../../metamodel/shapes';

const pairs = (values: JsonObject): [string, string][] =>
  Object.entries(asObject(values.columns)).map(([name, type]) => [name, asText(type)]);

export const cast: NodeEntry = {
  ...TRANSFORM,
  type: 'cast',
  title: 'Cast',
  icon: 'symbol-type-parameter',
  help: 'Changes the types of columns. A value that does not fit fails the run; for NULL instead, use try_cast in a column.',
  fields: () => ({
    columns: {
      label: 'Types',
      help: 'Each column and its new type.',
      shape: mapOf(COLUMN, sql('type')),
      example: 'decimal(10,2)',
      required: true,
    },
  }),
  summary: (values) =>
    pairs(values)
      .map(([name, type]) => `${name}: ${type}`)
      .join(', '),
  columns: (values) =>
    pairs(values).map(([name, type]) => ({ kind: 'set', name, type, at: ['columns', name], from: [name] })),
  edits: (values, writer) =>
    pairs(values).map(([name, type]) => ({
      kind: 'set',
      name,
      value: writer.expression(['columns', name], literal(`CAST(${quoteName(name)} AS ${type})`)),
      sql: quoteName(name),
    })),
};
