import { asText } from '../../syntax/json';
import { PLACEHOLDER_NAME } from '../../syntax/placeholders';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { COLUMN, COUNT, invalid, TRANSFORM } from '../../metamodel/shapes';

export const collect: NodeEntry = {
  ...TRANSFORM,
  type: 'collect',
  title: 'Collect',
  icon: 'symbol-variable',
  help: 'Saves a column’s distinct values as a {{variable}} for later steps. Its rows pass unchanged.',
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
    max_values: {
      label: 'Most values',
      help: 'More values than this stop the run. 0 sets no limit. A semi join suits many values better.',
      shape: COUNT,
      default: 10_000,
      advanced: true,
    },
  }),
  summary: (values) => (values.column || values.as ? `${asText(values.column)} → {{${asText(values.as)}}}` : ''),
  validate: (values) =>
    asText(values.as) && !PLACEHOLDER_NAME.test(asText(values.as))
      ? [invalid(['as'], 'A variable’s name has only letters, digits and _, and does not start with a digit.')]
      : [],
  python(values, writer) {
    const column = literal(asText(values.column));
    const limit = values.max_values === undefined ? undefined : literal(values.max_values);
    writer.publish(
      asText(values.as),
      call('jg.collect_values', [writer.node, writer.input, column], { max_values: limit }),
    );
  },
};
