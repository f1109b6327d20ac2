import type { WriteMode } from '../../metamodel/entry';
import { choiceOf } from '../../metamodel/shapes';
import { readJob, type Param } from '../../model/job';
import { listingParams } from '../../params/listed-params';
import { asList, asObject, asText, asTexts, isObject, type JsonObject } from '../../syntax/json';
import { parseJson, type JsonDocument } from '../../syntax/json-document';
import { readAlerts, type Alerts } from './alerts';
import { LAYER, LAYERS, loadModeOf, RUNS_ON, stepFields, type Layer } from './fields';

export const PIPELINE_VERSION = 1;
export const PIPELINE_SUFFIX = '.pipeline.json';
export const MAX_STEPS = 500;

export interface Step {
  /** Its place in the file's `steps`. */
  index: number;
  id: string;
  type: string;
  layer: Layer;
  after: string[];
  /** The full name of the table that a SQL or notebook step makes. */
  table: string | undefined;
  /** How a SQL or notebook step writes its table. */
  mode: WriteMode;
  periodColumn: string | undefined;
  runsOn: 'per-run' | 'running' | undefined;
  cluster: string | undefined;
  params: JsonObject;
  /** The sets of parameters for each of which it runs. With none, it runs once. */
  forEach: JsonObject[];
  /** The step's whole object, as written. */
  values: JsonObject;
}

export interface Schedule {
  cron: string;
  timezone: string;
}

export interface Pipeline {
  name: string;
  /** Empty where it has a `catalog`. */
  warehouse: string;
  catalog: string | undefined;
  cluster: string | undefined;
  params: Param[];
  schedule: Schedule | undefined;
  alerts: Alerts | undefined;
  steps: Step[];
}

export interface PipelineDocument extends JsonDocument {
  pipeline: Pipeline;
  tooNew: boolean;
}

/** Where its tables are, as written. */
export const tablesHomeOf = ({ catalog, warehouse }: Pipeline): string => (catalog ? `catalog:${catalog}` : warehouse);

export const isPipelineFile = (name: string): boolean => name.toLowerCase().endsWith(PIPELINE_SUFFIX);

/** Reads what it can of any text. Saying what is wrong with it is `checkPipeline`'s job. */
export function parsePipeline(text: string): PipelineDocument {
  const json = parseJson(text);
  const root = asObject(json.value);
  const { cron, timezone } = asObject(root.schedule);
  const pipeline: Pipeline = {
    name: asText(root.name),
    warehouse: asText(root.warehouse),
    catalog: asText(root.catalog).trim() || undefined,
    cluster: asText(root.cluster) || undefined,
    params: readJob({ params: root.params }).params,
    schedule: asText(cron) ? { cron: asText(cron), timezone: asText(timezone) || 'UTC' } : undefined,
    alerts: readAlerts(root.alerts),
    steps: asList(root.steps).flatMap((values, index) =>
      isObject(values) ? [readStep(listingParams(values, stepFields), index)] : [],
    ),
  };
  return { ...json, pipeline, tooNew: typeof root.version === 'number' && root.version > PIPELINE_VERSION };
}

function readStep(values: JsonObject, index: number): Step {
  const layer = LAYERS.find((name) => name === choiceOf(LAYER, values.layer)) ?? 'bronze';
  const runsOn = choiceOf(RUNS_ON, values.runs_on) as Step['runsOn'];
  const table = asText(values.table);
  return {
    index,
    id: asText(values.id),
    type: asText(values.type),
    layer,
    after: asTexts(values.after),
    table: table && values.type !== 'job' && values.type !== 'maintain' ? tableNameOf(table, layer) : undefined,
    mode: loadModeOf(values),
    periodColumn: asText(values.period_column) || undefined,
    runsOn: runsOn ?? (values.type === 'notebook' ? 'per-run' : undefined),
    cluster: asText(values.cluster) || undefined,
    params: asObject(values.params),
    forEach: values.type === 'maintain' ? [] : asList(values.for_each).map(asObject),
    values,
  };
}

export const tableNameOf = (table: string, layer: Layer): string =>
  `${layer}.${table.toLowerCase().replace(`${layer}.`, '')}`;

/** A table's name and a step's turn both rest on its layer, so neither can be judged without one. */
export const hasLayer = ({ values }: Step): boolean => choiceOf(LAYER, values.layer) !== undefined;

/** Both days are included. */
export interface Period {
  from: string;
  to: string;
}

/** The name in lower case, if it is that of a table in a warehouse. */
export function warehouseTable(name: string): string | undefined {
  const plain = name
    .replaceAll('`', '')
    .toLowerCase()
    .replace(/^spark_catalog\./, '');
  return new RegExp(`^(${LAYERS.join('|')})\\.\\w+$`).test(plain) ? plain : undefined;
}
