import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../syntax/json';
import { parseJson, type JsonDocument } from '../syntax/json-document';
import { withImpliedViews } from './implied-views';
import { linked, readLinks, type Linked } from './links';

export const JOB_VERSION = 1;
export const JOB_SUFFIX = '.job.json';
export const MAX_NODES = 5_000;

const ON_FAILURE = ['fail', 'warn', 'skip'] as const;

export const PARAM_TYPES = ['string', 'integer', 'number', 'boolean', 'date', 'timestamp', 'list'] as const;
export type ParamType = (typeof PARAM_TYPES)[number];

export interface Param {
  name: string;
  type: ParamType | undefined;
  default: Json | undefined;
  description: string;
  /** Without a value it is NULL in SQL. Only the parameters that a pipeline supplies are so. */
  optional?: boolean;
}

export interface JobNode extends Linked {
  /** Its place in the file's `nodes`. A transform from an included file has the place of the `include`. */
  index: number;
  id: string;
  type: string;
  muted: boolean;
  /** The node's whole object, as written. */
  values: JsonObject;
  /** The id of the `include` node that brought this transform in. */
  includedBy?: string;
  /** The conditions of the includes around it, but for one that became its own `skip_if_false`. */
  includeConditions?: Json[];
}

export type Position = readonly [x: number, y: number];

export interface Job {
  name: string;
  description: string;
  params: Param[];
  onFailure: (typeof ON_FAILURE)[number];
  appName: string;
  configs: JsonObject;
  /** Where incremental loads keep their state. Empty for the default. */
  state: string;
  nodes: JobNode[];
  layout: Map<string, Position>;
  /** By the `file` of its `python` nodes, once those have been read. */
  python?: ReadonlyMap<string, PythonFiles>;
}

export interface PythonFiles {
  /** The text of that file, if it exists, and of those that it imports. */
  sources: ReadonlyMap<string, string>;
  isTooLarge: boolean;
}

export interface JobDocument extends JsonDocument {
  job: Job;
  /** Written by a newer Jobgraph: it is refused, and never rewritten. */
  tooNew: boolean;
}

/** Reads what it can of any text. Saying what is wrong with it is the linter's job. */
export function parseJob(text: string): JobDocument {
  const json = parseJson(text);
  const root = asObject(json.value);
  return { ...json, job: readJob(root), tooNew: typeof root.version === 'number' && root.version > JOB_VERSION };
}

export function readJob(root: JsonObject): Job {
  const spark = asObject(root.spark);
  return {
    name: asText(root.name),
    description: asText(root.description),
    params: Object.entries(asObject(root.params)).map(([name, declared]) => readParam(name, asObject(declared))),
    onFailure: ON_FAILURE.find((choice) => choice === asText(root.on_failure).toLowerCase()) ?? 'fail',
    appName: asText(spark.app_name),
    configs: asObject(spark.configs),
    state: asText(root.state),
    nodes: withImpliedViews(
      asList(root.nodes).flatMap((values, index) => (isObject(values) ? [readNode(values, index)] : [])),
    ),
    layout: new Map(Object.entries(asObject(root.layout)).filter(isPlaced)),
  };
}

export function readNode(values: JsonObject, index: number): JobNode {
  return {
    index,
    id: asText(values.id),
    type: asText(values.type),
    ...linked(readLinks(values)),
    muted: values.muted === true,
    values,
  };
}

function readParam(name: string, declared: JsonObject): Param {
  return {
    name,
    type: PARAM_TYPES.find((type) => type === declared.type),
    default: declared.default ?? undefined,
    description: asText(declared.description),
  };
}

function isPlaced(entry: [string, Json | undefined]): entry is [string, [number, number]] {
  const position = entry[1];
  return Array.isArray(position) && position.length === 2 && position.every(Number.isFinite);
}
