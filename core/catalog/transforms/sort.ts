import { asTexts, type JsonObject } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import type { Field } from '../../metamodel/field';
import { BOOLEAN, COLUMNS, either, invalid, listOf, TRANSFORM } from '../../metamodel/shapes';

export const ASCENDING: Field = {
  label: 'Ascending',
  help: 'One direction for all columns, or one for each.',
  shape: either(BOOLEAN, listOf(BOOLEAN)),
  default: true,
};

export const descends = ({ ascending }: JsonObject, index: number): boolean =>
  (Array.isArray(ascending) ? ascending[index] : ascending) === false;

export const sort: NodeEntry = {
  ...TRANSFORM,
  type: 'sort',
  title: 'Sort',
  icon: 'sort-precedence',
  help: 'Orders the rows. NULL sorts lowest.',
  fields: () => ({
    columns: { label: 'Columns', help: 'The first decides first.', shape: COLUMNS, required: true },
    ascending: ASCENDING,
  }),
  summary: (values) =>
    asTexts(values.columns)
      .map((name, index) => `${name} ${descends(values, index) ? '↓' : '↑'}`)
      .join(', '),
  validate: (values) => directionFaults(values, 'columns'),
  python(values, writer) {
    const order = asTexts(values.columns).map((name, index) => {
      const [several, direction] = [
        writer.namesOfParam(name, { quoted: true }),
        descends(values, index) ? '.desc()' : '',
      ];
      return several ? `*(F.col(name)${direction} for name in ${several})` : writer.column(name) + direction;
    });
    writer.assign(call(`${writer.input}.orderBy`, order));
  },
};

export function directionFaults({ ascending, ...values }: JsonObject, key: string): FieldFault[] {
  const columns = values[key];
  return Array.isArray(ascending) && Array.isArray(columns) && ascending.length !== columns.length
    ? [invalid(['ascending'], `Give one direction for each of the ${columns.length} columns, or one for all.`)]
    : [];
}
