import { asTexts, isObject } from '../../syntax/json';
import { call, dictionary } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import {
  BOOLEAN,
  COLUMN,
  COLUMNS,
  either,
  FILLED_TEXT,
  invalid,
  isBlank,
  mapOf,
  NUMBER,
  SCALAR,
  TRANSFORM,
} from '../../metamodel/shapes';

export const fillNa: NodeEntry = {
  ...TRANSFORM,
  type: 'fill_na',
  title: 'Fill NULLs',
  icon: 'paintcan',
  help: 'Puts a value in place of NULL, and of NaN.',
  fields: (values) => ({
    value: {
      label: 'Value',
      help: 'One value, which fills the columns of its own type; or a value for each column.',
      shape: either(FILLED_TEXT, NUMBER, BOOLEAN, mapOf(COLUMN, SCALAR)),
      required: true,
      mayBeEmpty: !isObject(values.value),
    },
    columns: {
      label: 'Columns',
      help: 'The columns that one value may fill. By default all.',
      shape: COLUMNS,
      inactive: isObject(values.value),
    },
  }),
  summary({ value, columns }) {
    if (isObject(value)) return Object.keys(value).join(', ');
    return value === undefined ? '' : [JSON.stringify(value), asTexts(columns).join(', ')].filter(Boolean).join(' in ');
  },
  validate: (values) =>
    isObject(values.value) && !isBlank(values.columns)
      ? [invalid(['columns'], '"value" already names its columns. Remove "columns".')]
      : [],
  python({ value = null, columns }, writer) {
    if (isObject(value)) {
      const each = dictionary(Object.entries(value).map(([name, item]) => [name, writer.typedValue(item ?? null)]));
      return writer.assign(call('jg.fill_each', [writer.node, writer.input, each]));
    }
    const named = isBlank(columns) ? [] : [writer.names(asTexts(columns))];
    writer.assign(call('jg.fill_nulls', [writer.input, writer.typedValue(value), ...named]));
  },
};
