import { asText } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { sql, TRANSFORM } from '../../metamodel/shapes';

export const filter: NodeEntry = {
  ...TRANSFORM,
  type: 'filter',
  title: 'Filter',
  icon: 'filter',
  help: 'Keeps the rows for which a condition is true.',
  fields: () => ({
    condition: {
      label: 'Condition',
      help: 'A row for which it is false or NULL is dropped.',
      shape: sql('condition'),
      example: "status = 'paid'",
      required: true,
    },
  }),
  summary: (values) => asText(values.condition),
  python: (values, writer) =>
    writer.assign(
      call(`${writer.input}.filter`, [writer.expression(['condition'], writer.sql(asText(values.condition)))]),
    ),
};
