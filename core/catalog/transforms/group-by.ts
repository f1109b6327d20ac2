import { asList, asObject, asText, asTexts, isObject } from '../../syntax/json';
import { call, chain, literal } from '../../syntax/python';
import { quoteName } from '../../syntax/sql/quote';
import type { NodeEntry } from '../../metamodel/entry';
import type { Fields } from '../../metamodel/field';
import { COLUMN, COLUMNS, either, isBlank, itemPaths, listOf, SCALAR, sql, TRANSFORM } from '../../metamodel/shapes';

const PIVOT_FIELDS: Fields = {
  column: { label: 'Column', help: 'Its values become columns.', shape: COLUMN, required: true },
  values: { label: 'Values', help: 'The values to make columns of. Listing them saves a pass.', shape: listOf(SCALAR) },
};

export const groupBy: NodeEntry = {
  ...TRANSFORM,
  type: 'group_by',
  title: 'Group by',
  icon: 'group-by-ref-type',
  help: 'Gives one row for each group, with its aggregates.',
  fields: () => ({
    by: { label: 'Group by', help: 'The columns of a group. With none, all rows are one group.', shape: COLUMNS },
    agg: {
      label: 'Aggregates',
      help: 'SQL aggregates; name each with AS.',
      shape: listOf(sql('selection')),
      example: 'sum(amount) AS revenue',
      required: true,
    },
    pivot: {
      label: 'Pivot',
      help: 'A column whose values become columns.',
      shape: either(COLUMN, { kind: 'record', fields: () => PIVOT_FIELDS }),
      advanced: true,
    },
  }),
  summary: (values) => [asTexts(values.by).join(', '), asTexts(values.agg).join(', ')].filter(Boolean).join(' → '),
  columns: (values) =>
    isBlank(values.pivot)
      ? [{ kind: 'select', items: [...itemPaths(values, 'by'), ...itemPaths(values, 'agg')] }]
      : [{ kind: 'select', items: itemPaths(values, 'by') }, { kind: 'open' }],
  python(values, writer) {
    const groups = asTexts(values.by).map((name) => {
      const several = writer.namesOfParam(name, { quoted: true });
      return several ? `*${several}` : literal(quoteName(name));
    });
    const pivotColumn = asText(isObject(values.pivot) ? values.pivot.column : values.pivot);
    const pivotValues = asList(asObject(values.pivot).values);
    const pivot = call('.pivot', [
      literal(quoteName(pivotColumn)),
      ...(pivotValues.length > 0 ? [writer.items(pivotValues)] : []),
    ]);
    const aggregates = [writer.expressions(['agg'], asTexts(values.agg).map(writer.selection))];
    writer.assign(chain(call(`${writer.input}.groupBy`, groups), pivotColumn ? pivot : '', call('.agg', aggregates)));
  },
};
