import { asObject, asText, asTexts, type JsonObject } from '../../syntax/json';
import { call, dictionary } from '../../syntax/python';
import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import { COLUMNS, invalid, isBlank, orderedMapOf, NEW_COLUMN, TRANSFORM } from '../../metamodel/shapes';
import { ASCENDING, descends, directionFaults } from './sort';
import { frameOf, functionFields, functionName, functionPython, functionSummary, resultType } from './window-functions';

const newColumns = (values: JsonObject): [string, JsonObject][] =>
  Object.entries(asObject(values.columns)).map(([name, column]) => [name, asObject(column)]);

const needsOrder = (column: JsonObject): boolean =>
  functionName(column) !== '' && !['group', ''].includes(frameOf(column) ?? 'ordered');

/** The others give rows that tie one answer. */
const dependsOnTies = (column: JsonObject): boolean =>
  needsOrder(column) && !functionName(column).endsWith('rank') && frameOf(column) !== 'moving_days';

export const windowTransform: NodeEntry = {
  ...TRANSFORM,
  type: 'window',
  title: 'Window',
  icon: 'graph-line',
  help: 'Adds ranks, earlier or later values, running totals and moving averages. Every row stays.',
  fields: (values) => ({
    partition_by: {
      label: 'For each',
      help: 'The columns of a group. With none, all rows are one group, which a single task computes.',
      shape: COLUMNS,
    },
    order_by: {
      label: 'Order by',
      help: 'The order of a group’s rows. NULL sorts lowest, and rows that tie come in any order.',
      shape: COLUMNS,
      required: newColumns(values).some(([, column]) => needsOrder(column)),
    },
    ascending: ASCENDING,
    columns: {
      label: 'New columns',
      help: 'Each one’s name and function. All read the input’s columns, and a name that exists is replaced.',
      shape: orderedMapOf(NEW_COLUMN, { kind: 'record', fields: functionFields }),
      required: true,
    },
  }),
  summary: (values) =>
    newColumns(values)
      .map(([name, column]) => `${name} = ${functionSummary(column)}`)
      .join(', '),
  validate: (values) => [...directionFaults(values, 'order_by'), ...dayFaults(values)],
  columns: (values) =>
    newColumns(values).map(([name, column]) => ({
      kind: 'set',
      name,
      at: ['columns', name],
      from: [asText(column.column), ...asTexts(values.partition_by), ...asTexts(values.order_by)],
      typeFrom: (first) => resultType(column, first),
    })),
  mayNotRepeat: (values) => newColumns(values).some(([, column]) => dependsOnTies(column)),
  python(values, writer) {
    const order = asTexts(values.order_by);
    const descending = order.filter((_, index) => descends(values, index));
    const columns = dictionary(newColumns(values).map(([name, column]) => [name, functionPython(column)]));
    writer.assign(
      call('jg.add_window_columns', [writer.node, writer.input, columns], {
        partition_by: isBlank(values.partition_by) ? undefined : writer.names(asTexts(values.partition_by)),
        order_by: order.length > 0 ? writer.names(order) : undefined,
        descending: descending.length > 0 ? writer.names(descending) : undefined,
      }),
    );
  },
};

function dayFaults(values: JsonObject): FieldFault[] {
  if (!descends(values, 0)) return [];
  const message = 'Days are counted back from the first column of "order_by", so that must be ascending.';
  return newColumns(values)
    .filter(([, column]) => frameOf(column) === 'moving_days')
    .map(([name]) => invalid(['columns', name, 'frame'], message));
}
