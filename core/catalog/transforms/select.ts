import { asTexts } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { itemPaths, listOf, sql, TRANSFORM } from '../../metamodel/shapes';

export const select: NodeEntry = {
  ...TRANSFORM,
  type: 'select',
  title: 'Select',
  icon: 'list-selection',
  help: 'Keeps only the listed columns and expressions, in order.',
  fields: () => ({
    columns: {
      label: 'Columns',
      help: 'Each is a column or a SQL expression; name one with AS.',
      shape: listOf(sql('selection')),
      example: 'qty * price AS total',
      required: true,
    },
  }),
  summary: (values) => asTexts(values.columns).join(', '),
  columns: (values) => [{ kind: 'select', items: itemPaths(values, 'columns') }],
  python(values, writer) {
    const columns = writer.expressions(['columns'], asTexts(values.columns).map(writer.selection));
    writer.assign(call(`${writer.input}.select`, [columns]));
  },
};
