import { asText, asTexts, type JsonObject } from '../../syntax/json';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { COLUMNS, NEW_COLUMN, TRANSFORM } from '../../metamodel/shapes';

const nameColumn = (values: JsonObject): string => asText(values.name_column) || 'name';
const valueColumn = (values: JsonObject): string => asText(values.value_column) || 'value';

export const unpivot: NodeEntry = {
  ...TRANSFORM,
  type: 'unpivot',
  title: 'Unpivot',
  icon: 'table',
  help: 'Turns columns into rows: one for each, with its name and its value. The other columns are kept.',
  fields: () => ({
    columns: {
      label: 'Columns',
      help: 'The columns to turn into rows. Their types must agree.',
      shape: COLUMNS,
      required: true,
    },
    name_column: { label: 'Name column', help: 'Gets each column’s name.', shape: NEW_COLUMN, default: 'name' },
    value_column: { label: 'Value column', help: 'Gets each column’s value.', shape: NEW_COLUMN, default: 'value' },
  }),
  summary: (values) => asTexts(values.columns).join(', '),
  columns: (values) => [
    { kind: 'drop', names: asTexts(values.columns) },
    { kind: 'set', name: nameColumn(values), at: ['name_column'], type: 'string' },
    { kind: 'set', name: valueColumn(values), at: ['value_column'], from: asTexts(values.columns) },
  ],
  python(values, writer) {
    const names = [writer.names(asTexts(values.columns)), literal(nameColumn(values)), literal(valueColumn(values))];
    writer.assign(call('jg.unpivot_columns', [writer.node, writer.input, ...names]));
  },
};
