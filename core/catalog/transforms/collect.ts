import { asText } from '../../syntax/json';
import { PLACEHOLDER_NAME } from '../../syntax/placeholders';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { COLUMN, invalid, TRANSFORM } from '../../metamodel/shapes';

export const collect: NodeEntry = {
  ...TRANSFORM,
  type: 'collect',
  title: 'Collect',
  icon: 'symbol-variable',
  help: 'Saves a column’s distinct values, up to 10,000, as a {{variable}} for later steps. Its rows pass unchanged.',
  inspectsRows: true,
  fields: () => ({
    column: { label: 'Column', help: 'Its values keep their type; NULL is left out.', shape: COLUMN, required: true },
    as: {
      label: 'Variable',
      help: 'Later steps use it as in: id IN ({{name}}).',
      shape: { kind: 'text', role: 'variable' },
      example: 'ids',
      required: true,
    },
  }),
  summary: (values) => (values.column || values.as ? `${asText(values.column)} → {{${asText(values.as)}}}` : ''),
  validate: (values) =>
    asText(values.as) && !PLACEHOLDER_NAME.test(asText(values.as))
      ? [invalid(['as'], 'A variable’s name has only letters, digits and _, and does not start with a digit.')]
      : [],
  python(values, writer) {
    const column = literal(asText(values.column));
    writer.publish(asText(values.as), call('jg.collect_values', [writer.node, writer.input, column]));
  },
};
