import { asTexts, isObject } from '../../job/json';
import { call, dictionary, literal } from '../../pyspark/python';
import { quoteName } from '../../sql/quote';
import type { NodeEntry } from '../entry';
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
  STEP,
} from '../shapes';

export const fillNa: NodeEntry = {
  ...STEP,
  type: 'fill_na',
  title: 'Fill NULLs',
  icon: 'paintcan',
  help: 'Puts a value in place of NULL.',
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
  check: (values) =>
    isObject(values.value) && !isBlank(values.columns)
      ? [invalid(['columns'], '"value" already names its columns. Remove "columns".')]
      : [],
  python({ value = null, columns }, writer) {
    const filling = isObject(value)
      ? dictionary(Object.entries(value).map(([name, item]) => [quoteName(name), writer.typedValue(item ?? null)]))
      : writer.typedValue(value);
    const subset = isBlank(columns) ? undefined : literal(asTexts(columns).map(quoteName));
    writer.assign(call(`${writer.input}.fillna`, [filling], { subset }));
  },
};
