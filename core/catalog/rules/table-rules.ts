import { asObject, asText, asTexts } from '../../syntax/json';
import { destinationFaults, destinationFields } from '../io/destination';
import type { RuleEntry } from '../../metamodel/entry';
import {
  COUNT,
  either,
  faultsUnder,
  FILLED_TEXT,
  invalid,
  isBlank,
  LENIENT_COLUMN,
  listOf,
  mapOf,
  missing,
  numberFaults,
  oneOfFaults,
  sql,
  TEXT,
} from '../../metamodel/shapes';
import { thresholdFaults, thresholdFields } from './threshold';

export const RULE_VIEW = '_validation_df';

export const rowCount: RuleEntry = {
  rule: 'row_count',
  title: 'Row count',
  help: 'The number of rows is within bounds, or meets a threshold.',
  marksRows: false,
  fields: {
    min: { label: 'Fewest', help: 'The fewest rows allowed.', shape: either(COUNT, FILLED_TEXT), default: 0 },
    max: { label: 'Most', help: 'The most rows allowed.', shape: either(COUNT, FILLED_TEXT) },
    ...thresholdFields('> 1000', false),
  },
  summary: ({ min, max, must_be }) =>
    [isBlank(min) ? '' : `≥ ${String(min)}`, isBlank(max) ? '' : `≤ ${String(max)}`, asText(must_be)]
      .filter(Boolean)
      .join(', '),
  validate: (values) => [
    ...numberFaults(values, 'min', 'max'),
    ...oneOfFaults(values, ['min', 'max', 'must_be', 'warn']),
    ...thresholdFaults(values),
  ],
  defaultCode: () => 'row_count',
};

export const sqlRule: RuleEntry = {
  rule: 'sql',
  title: 'SQL check',
  help: 'A query of your own decides.',
  marksRows: false,
  fields: {
    query: {
      label: 'Query',
      help: 'Passes if its first cell is true, or a number other than 0.',
      shape: sql('query'),
      example: `SELECT max(amount) < 1000 FROM ${RULE_VIEW}`,
    },
    failed_rows: {
      label: 'Failed rows',
      help: 'In place of a query: passes if this one returns no rows.',
      shape: sql('query'),
      example: `SELECT * FROM ${RULE_VIEW} WHERE shipped < ordered`,
    },
    view_name: {
      label: 'View name',
      help: 'What the query calls the rows.',
      shape: { kind: 'text', role: 'view' },
      default: RULE_VIEW,
      advanced: true,
    },
    error_message: { label: 'Message', help: 'Reported when it fails.', shape: FILLED_TEXT, advanced: true },
    output: {
      label: 'Write failed rows to',
      help: 'Receives the failed rows, when there are some.',
      shape: { kind: 'record', fields: (values) => destinationFields(values, LENIENT_COLUMN) },
      advanced: true,
    },
  },
  summary: (values) => (asText(values.failed_rows) || asText(values.query)).replace(/\s+/g, ' '),
  validate(values) {
    if (!isBlank(values.failed_rows)) return faultsUnder(['output'], destinationFaults(asObject(values.output)));
    if (isBlank(values.query)) return [missing(['query'], 'Give a "query", or "failed_rows".')];
    return values.output
      ? [invalid(['output'], 'Only "failed_rows" has rows to write. Use it, or remove "output".')]
      : [];
  },
  defaultCode: () => 'sql',
};

export const schemaRule: RuleEntry = {
  rule: 'schema',
  title: 'Columns and types',
  help: 'Certain columns exist, do not exist, or have certain types. Letter case counts; a decimal’s precision does not.',
  marksRows: false,
  fields: {
    required_columns: { label: 'Required', help: 'Columns that must exist.', shape: listOf(LENIENT_COLUMN) },
    forbidden_columns: { label: 'Forbidden', help: 'Columns that must not exist.', shape: listOf(LENIENT_COLUMN) },
    column_types: {
      label: 'Types',
      help: 'The type of each column.',
      shape: mapOf(LENIENT_COLUMN, TEXT),
      example: 'bigint',
    },
  },
  summary: (values) =>
    [
      ...new Set([...asTexts(values.required_columns), ...Object.keys(asObject(values.column_types))]),
      ...asTexts(values.forbidden_columns).map((name) => `no ${name}`),
    ].join(', '),
  validate: (values) => oneOfFaults(values, ['required_columns', 'forbidden_columns', 'column_types']),
  defaultCode: () => 'schema',
};
