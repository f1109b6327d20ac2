import { PARAM_TYPES, type ParamType } from '../model/job';
import type { Field, Fields, Shape } from '../metamodel/field';
import { BOOLEAN, either, FILLED_TEXT, listOf, mapOf, NUMBER, PROSE, TEXT } from '../metamodel/shapes';

const PARAM_TYPE_HELP: Record<ParamType, string> = {
  string: 'Text.',
  integer: 'A whole number.',
  number: 'A number, with or without a fraction.',
  boolean: 'true or false.',
  date: 'A day, written 2026-01-31.',
  timestamp: 'A day and a time, written 2026-01-31 23:59:00.',
  list: 'Several values, as in IN ({name}).',
};

const PLAIN_VALUE = either(TEXT, NUMBER, BOOLEAN);

export const PARAM_FIELDS: Fields = {
  type: {
    label: 'Type',
    help: 'What its values are. Without a type it takes the type of its value.',
    shape: { kind: 'choice', values: Object.fromEntries(PARAM_TYPES.map((type) => [type, PARAM_TYPE_HELP[type]])) },
  },
  default: {
    label: 'Default',
    help: 'Its value when a run gives none.',
    shape: either(TEXT, NUMBER, BOOLEAN, listOf(PLAIN_VALUE)),
  },
  description: { label: 'Description', help: 'Shown when a run asks for it.', shape: PROSE },
};

const SPARK_FIELDS: Fields = {
  app_name: { label: 'Application name', help: 'The name in the Spark UI. By default the job’s name.', shape: TEXT },
  configs: {
    label: 'Settings',
    help: 'Spark settings for this job’s runs.',
    shape: mapOf(TEXT, either(FILLED_TEXT, NUMBER, BOOLEAN)),
    example: 'spark.sql.shuffle.partitions',
  },
};

const record = (fields: Fields): Shape => ({ kind: 'record', fields: () => fields });

export const LINT_FIELD: Field = {
  label: 'Lint',
  help: 'What lint reports in this file.',
  shape: record({
    ignore: {
      label: 'Turned off',
      help: 'The codes of the warnings and hints not to report. Errors are always reported.',
      shape: listOf({ kind: 'text', role: 'diagnostic-code' }),
      example: 'no-validations',
    },
  }),
  advanced: true,
};

/** The job's settings: the top level of the file, but for `version`, `nodes` and `layout`. */
export const JOB_FIELDS: Fields = {
  name: { label: 'Name', help: 'Names the job in runs and reports.', shape: TEXT },
  description: { label: 'Description', help: 'What the job is for.', shape: PROSE },
  params: {
    label: 'Parameters',
    help: 'Values that a run supplies. Use one as {name} in SQL, paths and options.',
    shape: mapOf(TEXT, record(PARAM_FIELDS)),
  },
  on_failure: {
    label: 'When a rule fails',
    help: 'Whether a failed rule stops the run.',
    default: 'fail',
    shape: {
      kind: 'choice',
      values: {
        fail: 'Write the report and the invalid rows, then fail. No destination changes.',
        warn: 'Report it, and carry on with all rows.',
      },
      aliases: { skip: 'warn' },
    },
  },
  state: {
    label: 'State',
    help: 'The folder in which incremental sources record what has been loaded. By default it lies beside each destination.',
    shape: { kind: 'text', role: 'path', fills: true },
    example: 's3a://lake/state',
    advanced: true,
  },
  spark: { label: 'Spark', help: 'How Spark is set up for this job.', shape: record(SPARK_FIELDS), advanced: true },
  lint: LINT_FIELD,
};
