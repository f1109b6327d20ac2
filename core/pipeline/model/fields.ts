/** The fields of a pipeline file, from which its forms, diagnostics and completions derive. */
import type { FieldFault, WriteMode } from '../../metamodel/entry';
import type { Field, Fields, Shape } from '../../metamodel/field';
import { isKeyed, mergeFaults, mergeFields } from '../../catalog/io/merge-fields';
import { LINT_FIELD, PARAM_FIELDS } from '../../catalog/job-fields';
import {
  BOOLEAN,
  choiceOf,
  COLUMN,
  orParam,
  COUNT,
  either,
  FILLED_TEXT,
  isBlank,
  missing,
  invalid,
  listOf,
  mapOf,
  NUMBER,
  PROSE,
  sql,
  TEXT,
} from '../../metamodel/shapes';
import { asText, type JsonObject } from '../../syntax/json';
import { ALERT_FIELDS } from './alerts';
import { maintainFaults, maintainFields } from './maintain';

export const DEFAULT_RETRY_DELAY = 10;
const MOST_RETRIES = 20;
const LONGEST_RETRY_DELAY = 86_400;

export const LAYERS = ['bronze', 'silver', 'gold'] as const;
export type Layer = (typeof LAYERS)[number];

export const LAYER: Shape = {
  kind: 'choice',
  values: {
    bronze: 'Data as it arrived.',
    silver: 'Cleaned and conformed data.',
    gold: 'Tables for reports and models.',
  },
};

const LOAD = {
  kind: 'choice',
  values: { replace: 'Each run replaces the table’s rows.', append: 'Each run adds its rows to the table.' },
  titles: { replace: 'Replace the table', append: 'Append rows' },
} satisfies Shape;

/** A query's rows can also be loaded by key. */
const QUERY_LOAD: Shape = {
  kind: 'choice',
  values: {
    ...LOAD.values,
    merge: 'Each run updates the rows whose keys match, and inserts the rest.',
    history: 'Each run adds the versions of its rows, with valid_from, valid_to and is_current.',
  },
  titles: { ...LOAD.titles, merge: 'Merge by key', history: 'Keep a history' },
};

/** The step's `load`, as a destination's mode. */
export function loadModeOf({ type, load }: JsonObject): WriteMode {
  const chosen = choiceOf(type === 'sql' ? QUERY_LOAD : LOAD, load) ?? 'replace';
  return chosen === 'replace' ? 'overwrite' : (chosen as WriteMode);
}

export const RUNS_ON: Shape = {
  kind: 'choice',
  values: {
    'per-run':
      'A cluster for this run alone: started, used and removed, even after a failure. Its lifetime is charged.',
    running: 'A cluster that is already up. It adds no cost, and the step may have to wait for it.',
  },
  titles: { 'per-run': 'A cluster for this run', running: 'A running cluster' },
};

export const STEP_TYPES = {
  job: { title: 'Job', icon: 'type-hierarchy', help: 'Runs a job file.' },
  sql: { title: 'SQL', icon: 'code', help: 'Makes a table from a query.' },
  notebook: { title: 'Notebook', icon: 'notebook', help: 'Makes a table with a published version of a notebook.' },
  maintain: { title: 'Maintain', icon: 'tools', help: 'Joins tables’ small files, and deletes their old ones.' },
};

const TYPE: Shape = {
  kind: 'choice',
  values: Object.fromEntries(Object.entries(STEP_TYPES).map(([type, { help }]) => [type, help])),
};
const PATH: Shape = { kind: 'text', role: 'path' };
const STEP_ID: Shape = { kind: 'text', role: 'node-id' };
const VALUE = either(TEXT, NUMBER, BOOLEAN);

const SCHEDULE_FIELDS: Fields = {
  cron: {
    label: 'Cron',
    help: 'Minute, hour, day of month, month, day of week. Without it, the pipeline runs only when asked.',
    shape: TEXT,
    example: '0 3 * * *',
  },
  timezone: { label: 'Time zone', help: 'An IANA name.', shape: TEXT, example: 'America/Sao_Paulo', default: 'UTC' },
};

/** The pipeline's settings: the top level of the file, but for `version` and `steps`. */
export const PIPELINE_FIELDS: Fields = {
  name: { label: 'Name', help: 'Names the pipeline in runs.', shape: TEXT },
  description: { label: 'Description', help: 'What the pipeline is for.', shape: PROSE },
  warehouse: {
    label: 'Warehouse',
    help: 'The folder that holds its Delta tables. A relative path starts at the pipeline file’s folder.',
    shape: { kind: 'text', role: 'path', fills: true },
    example: 'lake',
  },
  catalog: {
    label: 'Catalog',
    help: 'In place of a warehouse: a catalog of the cluster, whose schemas bronze, silver and gold hold the tables.',
    shape: FILLED_TEXT,
    example: 'main',
  },
  schedule: {
    label: 'Schedule',
    help: 'When jobgraph schedule runs it.',
    shape: { kind: 'record', fields: () => SCHEDULE_FIELDS },
  },
  alerts: {
    label: 'Alerts',
    help: 'Who is told of a run by jobgraph schedule or jobgraph run that goes wrong.',
    shape: { kind: 'record', fields: () => ALERT_FIELDS },
  },
  cluster: {
    label: 'Cluster',
    help: 'A name in jobgraph.json. By default the project’s.',
    shape: TEXT,
    advanced: true,
  },
  params: {
    label: 'Parameters',
    help: 'Values that a run supplies to every step.',
    shape: mapOf(TEXT, { kind: 'record', fields: () => PARAM_FIELDS }),
  },
  lint: LINT_FIELD,
};

const LOAD_FIELD = { label: 'Load', help: 'What happens to the rows that are there.', default: 'replace' };

const TABLE_FIELDS: Fields = {
  table: {
    label: 'Target table',
    help: 'The table that it makes, in its layer.',
    shape: TEXT,
    example: 'orders',
    required: true,
  },
  load: { ...LOAD_FIELD, shape: LOAD },
};

const OWN_FIELDS: Record<string, Fields> = {
  job: { job: { label: 'Job', help: 'The job file.', shape: PATH, example: 'ingest.job.json', required: true } },
  sql: {
    query: {
      label: 'Query',
      help: 'One query. It reads tables as bronze.name, silver.name or gold.name.',
      shape: sql('query'),
      example: 'SELECT * FROM bronze.orders',
      required: true,
    },
    ...TABLE_FIELDS,
    load: { ...LOAD_FIELD, shape: QUERY_LOAD },
  },
  notebook: {
    notebook: {
      label: 'Published notebook',
      help: 'The draft whose version runs.',
      shape: PATH,
      example: 'score.ipynb',
      required: true,
    },
    version: {
      label: 'Version',
      help: 'The published version to run. The draft never runs.',
      shape: { kind: 'number', integer: true, min: 1 },
      required: true,
    },
    ...TABLE_FIELDS,
  },
};

const FOR_EACH: Field = {
  label: 'For each',
  help: 'Sets of parameters. The step runs once for each, and its target table may hold one, as in {name}.',
  shape: listOf(mapOf(TEXT, either(TEXT, NUMBER, BOOLEAN, listOf(VALUE)))),
  advanced: true,
};

/** What a SQL step shares with a job's destination. */
export function keyedLoadFields(values: JsonObject): Fields {
  const mode = loadModeOf(values);
  const { merge_keys: keys, ...others } = mergeFields(values, mode, COLUMN);
  return {
    ...(keys && { merge_keys: { ...keys, required: isKeyed(mode) } }),
    ...others,
    columns: {
      label: 'Columns',
      help: 'The query’s columns to store. By default all.',
      shape: listOf(orParam(COLUMN)),
      inactive: !isKeyed(mode),
      advanced: true,
    },
  };
}

export function stepFields(values: JsonObject): Fields {
  const type = asText(values.type);
  const isNotebook = type === 'notebook';
  return {
    id: { label: 'Id', help: 'Names the step in runs and in "after".', shape: STEP_ID, required: true },
    layer: { label: 'Layer', help: 'Layers run in order: bronze, silver, gold.', shape: LAYER, required: true },
    type: { label: 'Type', help: 'What the step runs.', shape: TYPE, required: true },
    ...(Object.hasOwn(OWN_FIELDS, type) && OWN_FIELDS[type]),
    ...(type === 'sql' && keyedLoadFields(values)),
    ...(type === 'maintain' && maintainFields(values)),
    runs_on: {
      label: 'Where it runs',
      help: 'Whether a cluster is started for it.',
      shape: RUNS_ON,
      default: isNotebook ? 'per-run' : undefined,
      advanced: !isNotebook,
    },
    params: {
      label: 'Parameters',
      help: 'Values for this step.',
      shape: mapOf(TEXT, isNotebook ? VALUE : either(TEXT, NUMBER, BOOLEAN, listOf(VALUE))),
    },
    ...(type !== 'maintain' && { for_each: FOR_EACH }),
    period_column: {
      label: 'Period column',
      help: 'A date or timestamp column. A reprocess replaces exactly the rows of its period.',
      shape: TEXT,
      inactive: type === 'maintain',
    },
    retries: {
      label: 'Retries',
      help: 'How often it is tried again after a failure. No row is written twice.',
      shape: COUNT,
      default: 0,
      advanced: true,
    },
    retry_delay: {
      label: 'Pause before a retry',
      help: 'In seconds. It doubles with each retry, up to 10 minutes.',
      shape: { kind: 'number', min: 0 },
      default: DEFAULT_RETRY_DELAY,
      inactive: !values.retries,
      advanced: true,
    },
    after: {
      label: 'After',
      help: 'Steps that must succeed first. Otherwise a layer runs in file order.',
      shape: listOf(STEP_ID),
      advanced: true,
    },
    cluster: {
      label: 'Cluster',
      help: 'A name in jobgraph.json. By default the pipeline’s.',
      shape: TEXT,
      advanced: true,
    },
    comment: { label: 'Comment', help: 'Why it is there.', shape: PROSE, advanced: true },
  };
}

export function pipelineFaults({ warehouse, catalog }: JsonObject): FieldFault[] {
  if (isBlank(warehouse) && isBlank(catalog))
    return [missing(['warehouse'], 'Say where the tables are: a folder in "warehouse", or a "catalog".')];
  const both = 'The tables are in a "warehouse" or in a "catalog". Remove one of the two.';
  return isBlank(warehouse) || isBlank(catalog) ? [] : [invalid(['catalog'], both)];
}

export function stepFaults(values: JsonObject): FieldFault[] {
  const ofType =
    values.type === 'maintain'
      ? maintainFaults(values, choiceOf(LAYER, values.layer) ?? '', LAYERS)
      : [...tableFaults(values), ...mergeFaults(values, loadModeOf(values))];
  const excessive = Object.entries({ retries: MOST_RETRIES, retry_delay: LONGEST_RETRY_DELAY })
    .filter(([key, most]) => Number(values[key]) > most)
    .map(([key, most]) => invalid([key], `"${key}" is at most ${most}.`));
  const isIdle = Array.isArray(values.for_each) && values.for_each.length === 0;
  const idle = isIdle
    ? [invalid(['for_each'], 'There is no set to run the step for. Add one, or remove "for_each".')]
    : [];
  return [...ofType, ...excessive, ...idle];
}

function tableFaults(values: JsonObject): FieldFault[] {
  const layer = choiceOf(LAYER, values.layer) ?? '';
  // Each set's own name is judged by `invalid-for-each`.
  const table = asText(values.table).replace(/\{\w+\}/g, values.for_each === undefined ? '$&' : 'x');
  if (table === '' || new RegExp(`^(${layer}\\.)?[a-z]\\w*$`, 'i').test(table)) return [];
  return [
    invalid(
      ['table'],
      `A table’s name starts with a letter and has only letters, digits and _. It goes in the step’s layer, ${layer}.`,
    ),
  ];
}
