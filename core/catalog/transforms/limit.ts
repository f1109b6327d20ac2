import { asText } from '../../syntax/json';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { COUNT, either, FILLED_TEXT, numberFaults, TRANSFORM } from '../../metamodel/shapes';

export const limit: NodeEntry = {
  ...TRANSFORM,
  type: 'limit',
  title: 'Limit',
  icon: 'fold-up',
  help: 'Keeps the first rows. Without a sort before it, which rows is arbitrary.',
  fields: () => ({
    count: {
      label: 'Rows',
      help: 'How many rows to keep.',
      shape: either(COUNT, FILLED_TEXT),
      example: '100',
      required: true,
    },
  }),
  summary: ({ count }) => (count === undefined ? '' : `first ${typeof count === 'number' ? count : asText(count)}`),
  validate: (values) => numberFaults(values, 'count'),
  mayNotRepeat: () => true,
  python({ count = 0 }, writer) {
    const rows = typeof count === 'string' ? call('jg.row_limit', [writer.node, writer.text(count)]) : literal(count);
    writer.assign(call(`${writer.input}.limit`, [rows]));
  },
};
