import { asText, asTexts, type JsonObject } from '../../syntax/json';
import { call, literal, type Python } from '../../syntax/python';
import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import type { NodeWriter } from '../../metamodel/node-writer';
import {
  BOOLEAN,
  either,
  FILLED_TEXT,
  invalid,
  isBlank,
  listOf,
  missing,
  numberFaults,
  POSITIVE_COUNT,
  sql,
  TRANSFORM,
} from '../../metamodel/shapes';

export const repartition: NodeEntry = {
  ...TRANSFORM,
  type: 'repartition',
  title: 'Repartition',
  icon: 'split-horizontal',
  help: 'Spreads the same rows over other partitions, which sets how many tasks run and how many files are written.',
  fields: () => ({
    num_partitions: {
      label: 'Partitions',
      help: 'How many. Without it Spark chooses.',
      shape: either(POSITIVE_COUNT, FILLED_TEXT),
      example: '8',
    },
    columns: {
      label: 'By',
      help: 'Columns or expressions. Rows that agree in them go to one partition.',
      shape: listOf(sql('expression')),
    },
    range: {
      label: 'By range',
      help: 'Gives each partition a range of those values, so that its file can be skipped by a filter.',
      shape: BOOLEAN,
      default: false,
    },
    coalesce: {
      label: 'Only merge',
      help: 'Merges partitions without a shuffle. It cannot add any, and the transforms before it get as few tasks.',
      shape: BOOLEAN,
      default: false,
    },
  }),
  summary: ({ num_partitions: count, columns }) =>
    [
      typeof count === 'number' ? `${count}` : asText(count),
      isBlank(columns) ? '' : `by ${asTexts(columns).join(', ')}`,
    ]
      .filter(Boolean)
      .join(' '),
  validate: (values) => [...numberFaults(values, 'num_partitions'), ...contradictions(values)],
  python(values, writer) {
    const method = values.coalesce ? 'coalesce' : values.range ? 'repartitionByRange' : 'repartition';
    const columns = asTexts(values.columns).map(writer.sql);
    const by = columns.length > 0 ? [writer.expressions(['columns'], columns)] : [];
    writer.assign(call(`${writer.input}.${method}`, [...partitionCount(values, writer), ...by]));
  },
};

function contradictions({ num_partitions: count, columns, coalesce, range }: JsonObject): FieldFault[] {
  if (isBlank(count) && isBlank(columns)) return [missing(['num_partitions'], 'Set "num_partitions" or "columns".')];
  if (coalesce === true && !isBlank(columns))
    return [invalid(['coalesce'], 'Merging partitions cannot arrange rows by "columns". Remove one of the two.')];
  return range === true && isBlank(columns) ? [missing(['columns'], '"range" needs "columns" to make ranges of.')] : [];
}

function partitionCount({ num_partitions: count }: JsonObject, writer: NodeWriter): Python[] {
  if (isBlank(count)) return [];
  return [typeof count === 'string' ? call('jg.partition_count', [writer.node, writer.text(count)]) : literal(count)];
}
