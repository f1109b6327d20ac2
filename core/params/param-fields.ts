/** The parameters that a run asks for, and what may be typed for each. */
import { placesConsulted } from '../catalog/io/incremental';
import { Graph } from '../model/graph';
import { nodesBehind } from '../model/judges';
import type { Job, ParamType } from '../model/job';
import type { Json } from '../syntax/json';
import { readsAs } from '../model/param-text';
import { paramsUsedBy } from './job-params';
import type { ParamValues } from '../run/record';
import { secretParamsOf } from './secret-params';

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

/** The declared parameters, then the undeclared. With `node`, only what feeds that node counts as a use. */
export function paramFields(job: Job, clusterParams: ParamValues = {}, node?: string): ParamField[] {
  const graph = new Graph(job.nodes);
  const target = graph.from(node);
  const behind = target && nodesBehind(graph, target);
  const nodes = (behind ? [...behind, ...placesConsulted(job, behind)] : job.nodes).filter(({ muted }) => !muted);
  const used = paramsUsedBy(job, nodes);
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

/** Why a run could not start with this text, or with none. */
export function whyRefused(field: ParamField, text: string | undefined): string | undefined {
  const expected = `Enter ${field.type && field.type !== 'string' ? PARAM_EXAMPLES[field.type].replace(/^A/, 'a') : 'a value'}.`;
  if (!field.used) return undefined;
  if (text === undefined) return field.fallback === undefined ? expected : undefined;
  return field.type && !readsAs(field.type, text.trim()) ? expected : undefined;
}
