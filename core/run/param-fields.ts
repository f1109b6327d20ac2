/** The parameters that a run asks for, and what may be typed for each. */
import { z } from 'zod';
import { fieldsOf, JOB_FIELDS } from '../catalog/catalog';
import { shapedValues, type ShapedValue } from '../catalog/walk';
import { Graph } from '../job/graph';
import type { Job, JobNode, ParamType } from '../job/job';
import { asText, type Json } from '../job/json';
import { findPlaceholders } from '../job/placeholders';
import type { ParamValues } from './record';

export interface ParamField {
  name: string;
  /** Absent where the value decides. */
  type: ParamType | undefined;
  description: string;
  /** The cluster's value, or else the job's default, as one would type it. */
  fallback: string | undefined;
  /** Whether anything that would run refers to it. */
  used: boolean;
  /** It holds a secret, so it is neither shown nor stored. */
  secret: boolean;
}

export const SECRET_PARAM =
  /passw|pwd|(^|[._-])(pass|pw|sas)$|secret|token|credential|authoriz|jaas|(api|access|private|account|encryption).?key/i;

// A placeholder in the place of the password of `scheme://user:password@`, of `password=…` or of Oracle's `user/password@`.
const IN_AN_ADDRESS = /[:/]\{(\w+)\}@|(?:passw(?:or)?d|pwd|secret|token)\s?=\s?["']?\{(\w+)\}/gi;

/** Tells the parameters that are named like secrets, or that fill a secret field or an address's password. */
export function secretParamsOf(job: Job): (name: string) => boolean {
  const filling = new Set(
    valuesIn(job, job.nodes).flatMap((shaped) => {
      const { shape, path, value } = shaped;
      if ((shape.kind === 'text' && shape.secret) || SECRET_PARAM.test(String(path.at(-1)))) return namesIn(shaped);
      return [...asText(value).matchAll(IN_AN_ADDRESS)].map((match) => match[1] ?? match[2]);
    }),
  );
  return (name) => SECRET_PARAM.test(name) || filling.has(name);
}

function valuesIn({ configs }: Job, nodes: readonly JobNode[]): ShapedValue[] {
  const ofNodes = nodes.flatMap(({ values }) => shapedValues(fieldsOf(values), values));
  return [...ofNodes, ...shapedValues(JOB_FIELDS, { spark: { configs } })];
}

/** The declared parameters, then the undeclared. With `node`, only what feeds that node counts as a use. */
export function paramFields(job: Job, clusterParams: ParamValues = {}, node?: string): ParamField[] {
  const graph = new Graph(job.nodes);
  const target = graph.node(node);
  const nodes = (target ? graph.upstreamOf([target]) : job.nodes).filter(({ muted }) => !muted);
  const used = new Set(valuesIn(job, nodes).flatMap(namesIn));
  const isSecret = secretParamsOf(job);
  // An included file may refer to any of them.
  const hasIncludes = nodes.some(({ type }) => type === 'include');
  const declared = new Map(job.params.map((param) => [param.name, param]));
  return [...new Set([...declared.keys(), ...used])].map((name) => {
    const param = declared.get(name);
    const fallback = Object.hasOwn(clusterParams, name) ? clusterParams[name] : param?.default;
    return {
      name,
      type: param?.type ?? typeOf(fallback),
      description: param?.description ?? '',
      fallback: fallback === undefined ? undefined : paramText(fallback),
      used: hasIncludes || used.has(name),
      secret: isSecret(name),
    };
  });
}

function namesIn({ shape, value }: ShapedValue): string[] {
  if (shape.kind !== 'sql' && !(shape.kind === 'text' && shape.fills)) return [];
  return findPlaceholders(asText(value)).flatMap(({ kind, name }) => (kind === 'param' ? [name] : []));
}

function typeOf(value: Json | undefined): ParamType | undefined {
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'number') return 'number';
  return Array.isArray(value) ? 'list' : undefined;
}

export function paramText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** What the user entered for a field. Empty text is a value only where the field can hold text. */
export function enteredFor({ name, type }: ParamField, entered: Record<string, string>): string | undefined {
  const text = Object.hasOwn(entered, name) ? entered[name] : undefined;
  if (type === undefined || type === 'string' || type === 'list') return text;
  return text?.trim() || undefined;
}

/** The values to send with a run. What was entered for a parameter that the job no longer has is left out. */
export function valuesToSend(fields: readonly ParamField[], entered: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const text = field.used ? enteredFor(field, entered) : undefined;
      return text === undefined ? [] : [[field.name, text]];
    }),
  );
}

export const PARAM_EXAMPLES: Record<ParamType, string> = {
  string: 'Text',
  integer: 'A whole number, such as 42',
  number: 'A number, such as 2.5',
  boolean: 'true or false',
  date: 'A date, such as 2026-01-31',
  timestamp: 'A date and time, such as 2026-01-31 14:30:00',
  list: 'A list, such as a, b or ["a", "b"]',
};

const isDate = (text: string): boolean => z.iso.date().safeParse(text).success;

const FITS: Record<ParamType, (text: string) => boolean> = {
  string: () => true,
  integer: (text) => /^[+-]?\d+$/.test(text),
  number: (text) => /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text),
  boolean: (text) => /^(true|false)$/i.test(text),
  date: isDate,
  timestamp: (text) =>
    isDate(text.slice(0, 10)) &&
    /^([T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/.test(text.slice(10)),
  list: () => true,
};

/** Why a run could not start with this text, or with none. */
export function whyRefused(field: ParamField, text: string | undefined): string | undefined {
  const expected = `Enter ${field.type && field.type !== 'string' ? PARAM_EXAMPLES[field.type].replace(/^A/, 'a') : 'a value'}.`;
  if (!field.used) return undefined;
  if (text === undefined) return field.fallback === undefined ? expected : undefined;
  return field.type && !FITS[field.type](text.trim()) ? expected : undefined;
}
