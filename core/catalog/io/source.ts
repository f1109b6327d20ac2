import { asObject, asText, type JsonObject } from '../../syntax/json';
import { call, chain, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Shape } from '../../metamodel/field';
import type { Job, JobNode } from '../../model/job';
import { formatOf } from '../formats/formats';
import {
  CHANGE_COLUMNS,
  incrementalField,
  incrementFaults,
  incrementOf,
  incrementPython,
  incrementSummary,
  namesChangeColumns,
} from './incremental';
import { locationFaults } from './location-faults';
import { locationFields, locationSummary } from './location-fields';
import { BOOLEAN, choiceOf, COUNT, isBlank, missing, NEW_COLUMN, sql, ONE_OUTPUT } from '../../metamodel/shapes';

const hasLines = (values: JsonObject): boolean =>
  ['csv', 'txt'].includes(formatOf(asText(values.format))?.format ?? '');

const hasFiles = (values: JsonObject): boolean => formatOf(asText(values.format))?.location === 'files';

const IF_MISSING: Shape = {
  kind: 'choice',
  values: { fail: 'Stop the run.', empty: 'Give no rows, with the columns of the schema.' },
};

export const mayBeMissing = (values: JsonObject): boolean => choiceOf(IF_MISSING, values.if_missing) === 'empty';

export const fileColumnOf = (values: JsonObject): string | undefined =>
  hasFiles(values) && !isBlank(values.file_column) ? asText(values.file_column) : undefined;

/** The columns that a source adds to those of its data, each with the field that asks for it. */
export function addedColumns(node: JobNode, job: Job): { name: string; type: string; field: string }[] {
  const file = node.type === 'source' ? fileColumnOf(node.values) : undefined;
  const changes = incrementOf(node) === 'version' && namesChangeColumns(job) ? Object.entries(CHANGE_COLUMNS) : [];
  return [
    ...(file ? [{ name: file, type: 'STRING', field: 'file_column' }] : []),
    ...changes.map(([name, type]) => ({ name, type, field: 'incremental' })),
  ];
}

export const source: NodeEntry = {
  type: 'source',
  title: 'Source',
  section: 'sources',
  icon: 'database',
  help: 'Reads files, a table or a topic.',
  inputs: () => [],
  outputs: ONE_OUTPUT,
  fields: (values) => ({
    ...locationFields(values, 'read'),
    schema: {
      label: 'Schema',
      help: 'The columns and their types. Without it they are read from the data.',
      shape: sql('schema'),
      example: 'id INT, name STRING',
    },
    incremental: incrementalField(values),
    file_column: {
      label: 'File column',
      help: 'Adds the path of each row’s file, under this name.',
      shape: NEW_COLUMN,
      example: 'source_file',
      inactive: !hasFiles(values),
      advanced: true,
    },
    if_missing: {
      label: 'If it is missing',
      help: 'What to do when the table or path does not exist, as on the first run of a job that also writes it.',
      shape: IF_MISSING,
      default: 'fail',
      advanced: true,
    },
    skip_rows: {
      label: 'Lines above the header',
      help: 'How many lines to skip at the top of each CSV or text file, such as a title.',
      shape: COUNT,
      default: 0,
      inactive: !hasLines(values),
      advanced: true,
    },
    allow_empty: {
      label: 'Allow empty',
      help: 'Lets a run in which this source has no rows replace existing data.',
      shape: BOOLEAN,
      default: false,
      advanced: true,
    },
  }),
  summary: (values) => [incrementSummary(values), locationSummary(values)].filter(Boolean).join(' · '),
  validate: (values) => [
    ...locationFaults(values),
    ...incrementFaults(values),
    ...(mayBeMissing(values) && isBlank(values.schema)
      ? [
          missing(
            ['schema'],
            'What does not exist has no columns to read. With "if_missing", give the source a "schema".',
          ),
        ]
      : []),
    ...(formatOf(asText(values.format))?.validate?.(values, 'read') ?? []),
  ],
  columns: () => [{ kind: 'read' }],
  mayNotRepeat(values) {
    const format = formatOf(asText(values.format));
    return format?.location === 'name' && format.format !== 'view';
  },
  python(values, writer) {
    const format = writer.format(asText(values.format));
    const path = writer.text(asText(values.path));
    const schema = values.schema ? literal(values.schema) : undefined;
    const named = {
      format: format.reader === `read_${format.format}` ? undefined : literal(format.format),
      options: writer.options(asObject(values.options), format),
      schema,
      skip_rows: values.skip_rows && hasLines(values) ? literal(values.skip_rows) : undefined,
      file_column: fileColumnOf(values) && literal(values.file_column),
    };
    const increment = incrementPython(values, writer);
    const read = increment
      ? call('jg.read_increment', [writer.node, increment, `jg.${format.reader}`, path], named)
      : call(`jg.${format.reader}`, [writer.node, path], named);
    writer.assign(
      mayBeMissing(values)
        ? call('jg.or_no_rows', [writer.node, path, chain('lambda: ', read)], {
            schema,
            file_column: named.file_column,
          })
        : read,
    );
  },
};
