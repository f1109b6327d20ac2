import { asObject, asText, type JsonObject, type JsonPath } from '../../syntax/json';
import type { NodeEntry } from '../../metamodel/entry';
import { invalid, isBlank, orderedMapOf, NEW_COLUMN, sql, TRANSFORM } from '../../metamodel/shapes';

function assignments(values: JsonObject): { name: string; text: string; at: JsonPath; expression: JsonPath }[] {
  if (isBlank(values.columns)) {
    return [
      { name: asText(values.column), text: asText(values.expression), at: ['column'], expression: ['expression'] },
    ];
  }
  return Object.entries(asObject(values.columns)).map(([name, text]) => {
    const at = ['columns', name];
    return { name, text: asText(text), at, expression: at };
  });
}

export const withColumn: NodeEntry = {
  ...TRANSFORM,
  type: 'with_column',
  title: 'Add column',
  icon: 'symbol-operator',
  help: 'Adds a column computed by an expression, or replaces the column of that name.',
  fields(values) {
    const several = !isBlank(values.columns);
    const single = { required: !several, inactive: several };
    return {
      column: { label: 'Column', help: 'The name of the column.', shape: NEW_COLUMN, example: 'total', ...single },
      expression: {
        label: 'Expression',
        help: 'Spark SQL that gives its value in each row.',
        shape: sql('expression'),
        example: 'qty * price',
        ...single,
      },
      columns: {
        label: 'Several columns',
        help: 'In place of one column: names and their expressions, in order. Each may use those before it.',
        shape: orderedMapOf(NEW_COLUMN, sql('expression')),
        advanced: true,
      },
    };
  },
  summary: (values) =>
    assignments(values)
      .filter(({ name, text }) => name || text)
      .map(({ name, text }) => `${name} = ${text}`)
      .join(', '),
  validate: (values) =>
    !isBlank(values.columns) && !(isBlank(values.column) && isBlank(values.expression))
      ? [
          invalid(
            [isBlank(values.column) ? 'expression' : 'column'],
            'With "columns" this would be ignored. Move it there.',
          ),
        ]
      : [],
  columns: (values) => assignments(values).map(({ name, at, expression }) => ({ kind: 'set', name, at, expression })),
  edits: (values, writer) =>
    assignments(values).map(({ name, text, expression }) => ({
      kind: 'set',
      name,
      value: writer.expression(expression, writer.sql(text)),
      sql: text,
    })),
};
