import { asObject, asText, type JsonObject } from '../../syntax/json';
import { call, literal } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { formatOf } from '../formats/formats';
import { locationFaults } from './location-faults';
import { locationFields, locationSummary } from './location-fields';
import { BOOLEAN, COUNT, sql, ONE_OUTPUT } from '../../metamodel/shapes';

const hasLines = (values: JsonObject): boolean =>
  ['csv', 'txt'].includes(formatOf(asText(values.format))?.format ?? '');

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
  summary: locationSummary,
  validate: (values) => [
    ...locationFaults(values),
    ...(formatOf(asText(values.format))?.validate?.(values, 'read') ?? []),
  ],
  columns: () => [{ kind: 'read' }],
  mayNotRepeat(values) {
    const format = formatOf(asText(values.format));
    return format?.location === 'name' && format.format !== 'view';
  },
  python(values, writer) {
    const format = writer.format(asText(values.format));
    writer.assign(
      call(`jg.${format.reader}`, [writer.node, writer.text(asText(values.path))], {
        format: format.reader === `read_${format.format}` ? undefined : literal(format.format),
        options: writer.options(asObject(values.options), format),
        schema: values.schema ? literal(values.schema) : undefined,
        skip_rows: values.skip_rows && hasLines(values) ? literal(values.skip_rows) : undefined,
      }),
    );
  },
};
