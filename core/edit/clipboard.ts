import { layOut } from '../layout/lay-out';
import { readJob, type Job, type Position } from '../job/job';
import { asList, asObject, isObject, withoutUndefined, type JsonObject } from '../job/json';
import { parseJson } from '../job/json-document';
import { findPlaceholders } from '../job/placeholders';
import { freshId } from './ids';
import { HANDLES, type NewNode } from './intent';
import { printJob } from './print-json';

/** The chosen nodes as a small job of their own, with their positions and the parameters that they use. */
export function clipboardText(job: Job, ids: readonly string[]): string {
  const chosen = new Set(ids);
  const nodes = job.nodes.filter(({ id }) => chosen.has(id)).map(({ values }) => values);
  const used = new Set(findPlaceholders(JSON.stringify(nodes)).map(({ kind, name }) => kind === 'param' && name));
  const params = job.params
    .filter(({ name }) => used.has(name))
    .map(({ name, description, ...rest }) => [name, { ...rest, description: description || undefined }]);
  const layout = [...positionsOf(job)].filter(([id]) => chosen.has(id)).map(([id, at]) => [id, [...at]]);
  return printJob({
    params: params.length > 0 ? (Object.fromEntries(params) as JsonObject) : undefined,
    nodes,
    layout: Object.fromEntries(layout) as JsonObject,
  });
}

/** Takes a job, or nodes copied out of a file's text. Undefined where the text holds no nodes. */
export function readClipboard(text: string): { job: Job; params: JsonObject } | undefined {
  const { value, syntaxErrors } = parseJson(`[${text}\n]`);
  const items = asList(value).flat();
  const root = items.find((item) => isObject(item) && Array.isArray(item.nodes)) ?? { nodes: items };
  const job = readJob(asObject(root));
  const isNodes = syntaxErrors.length === 0 && job.nodes.length > 0 && job.nodes.every(({ type }) => type !== '');
  return isNodes ? { job, params: asObject(asObject(root).params) } : undefined;
}

/** Where each node is shown: its saved position, or the one that it is given for lack of one. */
export function positionsOf(job: Job): Map<string, Position> {
  return layOut(job.nodes, job.layout);
}

/** Copies with ids that are not `taken`. Links among them follow; other links are kept only if `keepOuterLinks`. */
export function copiesOf(originals: readonly NewNode[], taken: Iterable<string>, keepOuterLinks: boolean): NewNode[] {
  const used = new Set(taken);
  const newIds = new Map<unknown, string>();
  const renamed = originals.map(({ values, position }) => {
    const id = freshId(String(values.id ?? values.type), used);
    used.add(id);
    if (!newIds.has(values.id)) newIds.set(values.id, id);
    return { values: Object.assign({ id }, values, { id }) as JsonObject, position };
  });
  return renamed.map(({ values, position }) => {
    for (const handle of HANDLES.filter((name) => name in values)) {
      values[handle] = newIds.get(values[handle]) ?? (keepOuterLinks ? values[handle] : undefined);
    }
    return { values: withoutUndefined(values), position };
  });
}
