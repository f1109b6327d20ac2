import { asTexts } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { COLUMNS, isBlank, TRANSFORM } from '../../metamodel/shapes';

export const dropDuplicates: NodeEntry = {
  ...TRANSFORM,
  type: 'drop_duplicates',
  title: 'Drop duplicates',
  icon: 'files',
  help: 'Keeps one row, any one, for each key. To choose which, use Keep latest.',
  fields: () => ({ columns: { label: 'Key', help: 'The columns to compare. By default all.', shape: COLUMNS } }),
  summary: (values) => asTexts(values.columns).join(', ') || 'all columns',
  mayNotRepeat: (values) => !isBlank(values.columns),
  python(values, writer) {
    const key = isBlank(values.columns) ? [] : [writer.names(asTexts(values.columns))];
    writer.assign(call('jg.distinct_rows', [writer.input, ...key]));
  },
};
