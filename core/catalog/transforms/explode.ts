import { asText } from '../../syntax/json';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { BOOLEAN, COLUMN, NEW_COLUMN, TRANSFORM } from '../../metamodel/shapes';

export const explode: NodeEntry = {
  ...TRANSFORM,
  type: 'explode',
  title: 'Explode',
  icon: 'unfold',
  help: 'Gives one row for each item of an array. Each entry of a map becomes a struct of key and value.',
  fields: () => ({
    column: { label: 'Column', help: 'An array or a map.', shape: COLUMN, required: true },
    as: {
      label: 'Item column',
      help: 'A new column for the item. By default it replaces the array.',
      shape: NEW_COLUMN,
    },
    keep_empty: {
      label: 'Keep rows with no items',
      help: 'A row whose array is empty or NULL stays, with a NULL item.',
      shape: BOOLEAN,
      default: true,
    },
  }),
  summary: (values) => [asText(values.column), asText(values.as)].filter(Boolean).join(' → '),
  columns(values) {
    const key = values.as ? 'as' : 'column';
    return [{ kind: 'set', name: asText(values[key]), at: [key], from: [asText(values.column)] }];
  },
  python: (values, writer) =>
    writer.assign(
      call('jg.explode_items', [writer.input, literal(asText(values.column))], {
        into: values.as ? literal(values.as) : undefined,
        keep_empty: values.keep_empty === false ? 'False' : undefined,
      }),
    ),
};
