import { asTexts } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { COLUMNS, isBlank, TRANSFORM } from '../../metamodel/shapes';

export const keepLatest: NodeEntry = {
  ...TRANSFORM,
  type: 'keep_latest',
  title: 'Keep latest',
  icon: 'history',
  help: 'Keeps the newest row of each key, as a merge needs.',
  fields: () => ({
    keys: { label: 'Key', help: 'The columns that identify a row.', shape: COLUMNS, required: true },
    order_by: {
      label: 'Latest by',
      help: 'The row with the highest values wins, and NULL loses. Of rows that tie, any one is kept.',
      shape: COLUMNS,
      required: true,
    },
  }),
  summary: (values) =>
    isBlank(values.keys) ? '' : `${asTexts(values.keys).join(', ')} by ${asTexts(values.order_by).join(', ')}`,
  mayNotRepeat: () => true,
  python: (values, writer) =>
    writer.assign(
      call('jg.keep_latest_rows', [writer.input], {
        keys: writer.names(asTexts(values.keys)),
        order_by: writer.names(asTexts(values.order_by)),
      }),
    ),
};
