import { layOut } from '../layout/lay-out';
import { parseJob, type Job, type JobDocument, type JobNode, type Param, type Position } from '../model/job';
import type { JsonObject } from '../syntax/json';
import { parseJson } from '../syntax/json-document';
import { findPlaceholders } from '../syntax/placeholders';
import { excerptsOf } from './excerpt';
import { freshId } from '../model/ids';
import type { NewNode } from '../model/intent';
import { linkTo, rewriteLinks, splitLink } from '../model/links';
import { JsonDraft } from './json-draft';
import { relativeInputOf } from './moved-paths';

const ORIGIN = '// Copied from ';

/** The chosen nodes as a small job of their own, with their positions and the parameters that they use. `uri` is their file's. */
export function clipboardText(source: JobDocument, ids: readonly string[], uri?: string): string {
  const { job } = source;
  const chosen = new Set(ids);
  const nodes = nodesNamed(job, ids);
  const placeholders = findPlaceholders(JSON.stringify(nodes.map(({ values }) => values)));
  const used = new Set(placeholders.map(({ kind, name }) => kind === 'param' && name));
  const params = job.params.map(({ name }) => name).filter((name) => used.has(name));
  const layout = [...positionsOf(job)].filter(([id]) => chosen.has(id)).map(([id, at]) => [id, [...at]]);
  const draft = new JsonDraft(parseJson(''), {
    params: params.length > 0 ? Object.fromEntries(params.map((name) => [name, null])) : undefined,
    nodes: nodes.map(() => null),
    layout: Object.fromEntries(layout) as JsonObject,
  });
  const excerptAt = excerptsOf(source);
  for (const name of params) draft.spell(['params', name], excerptAt(['params', name]));
  const original = new JsonDraft({ ...source, syntaxErrors: [] }, {});
  for (const [place, { index }] of nodes.entries()) {
    draft.spell(['nodes', place], excerptAt(['nodes', index]));
    draft.comment(['nodes'], place, original.commentsOf(['nodes'], index));
  }
  const hasPaths = uri !== undefined && nodes.some(({ values }) => relativeInputOf(values) !== undefined);
  return (hasPaths ? `${ORIGIN}${uri}\n` : '') + draft.text();
}

/** The URI of the file at whose folder the clipboard's relative paths start. */
export const originOf = (clipboard: string): string | undefined =>
  clipboard.startsWith(ORIGIN)
    ? /^(?:[^\s%]|%[\da-f]{2})+(?=\s)/i.exec(clipboard.slice(ORIGIN.length))?.[0]
    : undefined;

/** In the order of the file. Of two with one id, only the first can be chosen. */
export function nodesNamed({ nodes }: Job, ids: readonly string[]): JobNode[] {
  const wanted = new Set(ids);
  return nodes.filter(({ id }) => wanted.delete(id));
}

/** Takes a job, or nodes copied out of a file's text. Undefined where the text holds no nodes. */
export function readClipboard(text: string): JobDocument | undefined {
  for (const wrapped of [text, `{"nodes":\n${text}\n}`, `{"nodes": [\n${text}\n]}`]) {
    const parsed = parseJob(wrapped);
    const { nodes } = parsed.job;
    if (parsed.syntaxErrors.length === 0 && nodes.length > 0 && nodes.every(({ type }) => type !== '')) return parsed;
  }
  return undefined;
}

/** The clipboard's parameters that the job has too, with another type or default. */
export function paramsDiffering(clipboard: string, { params }: Job): string[] {
  const meaning = (param: Param): string => JSON.stringify([param.type, param.default]);
  return (readClipboard(clipboard)?.job.params ?? [])
    .filter((pasted) => params.some((own) => own.name === pasted.name && meaning(own) !== meaning(pasted)))
    .map(({ name }) => name);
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
  const known = { has: (id: string) => newIds.has(id) || (keepOuterLinks && used.has(id)) };
  return renamed.map(({ values, position }) => ({
    position,
    values: rewriteLinks(values, ({ from }) => {
      const { id, port } = splitLink(from, known);
      const copy = newIds.get(id);
      return copy === undefined ? (keepOuterLinks ? from : undefined) : linkTo(copy, port);
    }),
  }));
}
