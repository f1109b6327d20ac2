/** What differs between two versions of a job. Positions, comments in the text and the order of keys do not count. */
import { fieldsOf, JOB_FIELDS } from '../catalog/catalog';
import type { Fields } from '../metamodel/field';
import { Graph, type Edge } from '../model/graph';
import type { JobNode } from '../model/job';
import type { Handle } from '../model/links';
import { asObject, isObject, valueAt, type Json, type JsonObject } from '../syntax/json';
import type { CodeFile, JobVersion } from './job-version';
import { canonical, isSame } from './same-logic';

export const CHANGES = ['added', 'changed', 'removed'] as const;

export type Change = (typeof CHANGES)[number];
export type Difference = Change | 'same';

export const DIFFERENCE_WORDS: Record<Difference, string> = {
  added: 'Added',
  removed: 'Removed',
  changed: 'Changed',
  same: '',
};

export interface FieldDiff {
  /** From the node, or the job, down to the value, as in `options`, `header`. */
  path: string[];
  before: Json | undefined;
  after: Json | undefined;
}

/** An included file, or one of Python. */
export interface FileDiff {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

export interface NodeDiff {
  /** As it is now; a removed one as it was. */
  node: JobNode;
  difference: Difference;
  fields: FieldDiff[];
  /** Only of a node that both versions have. */
  files: FileDiff[];
}

export interface LinkDiff {
  from: string;
  port: string | undefined;
  to: string;
  handle: Handle;
  difference: Exclude<Difference, 'changed'>;
}

export interface JobDiff {
  /** The nodes and links of both jobs. */
  nodes: NodeDiff[];
  links: LinkDiff[];
  settings: FieldDiff[];
}

export function diffJobs(before: JobVersion, after: JobVersion): JobDiff {
  const [old, fresh] = [new Graph(before.job.nodes), new Graph(after.job.nodes)];
  const ids = [...new Set([...fresh.nodes, ...old.nodes].map(({ id }) => id))];
  const nodes = ids.flatMap((id): NodeDiff[] => {
    const [was, is] = [old.node(id), fresh.node(id)];
    const node = is ?? was;
    const fields = fieldDiffs(was?.values ?? {}, is?.values ?? {}, fieldsOf).filter(({ path }) => path[0] !== 'id');
    const files = was && is ? fileDiffs(before.code?.get(id), after.code?.get(id)) : [];
    const difference = !was ? 'added' : !is ? 'removed' : fields.length + files.length > 0 ? 'changed' : 'same';
    return node ? [{ node, difference, fields, files }] : [];
  });
  const links = ids.flatMap((to) => linkDiffs(to, old, fresh));
  return { nodes, links, settings: fieldDiffs(settingsOf(before), settingsOf(after), () => JOB_FIELDS) };
}

export const idsOf = ({ nodes }: JobDiff, change: Change): string[] =>
  nodes.filter(({ difference }) => difference === change).map(({ node }) => node.id);

/** Such as `1 added, 2 changed, settings changed`. Empty where nothing differs. */
export function summaryOf(diff: JobDiff): string {
  const counts = CHANGES.flatMap((change) => {
    const count = idsOf(diff, change).length;
    return count > 0 ? [`${count} ${change}`] : [];
  });
  return [...counts, ...(diff.settings.length > 0 ? ['settings changed'] : [])].join(', ');
}

const settingsOf = ({ value }: JobVersion): JsonObject =>
  Object.fromEntries(Object.entries(asObject(value)).filter(([key]) => Object.hasOwn(JOB_FIELDS, key)));

function linkDiffs(to: string, old: Graph, fresh: Graph): LinkDiff[] {
  const [was = [], is = []] = [old, fresh].map((graph) => {
    const node = graph.node(to);
    return node ? graph.edgesInto(node) : [];
  });
  const isIn = (edges: readonly Edge[], edge: Edge): boolean =>
    edges.some(({ handle, from }) => handle === edge.handle && from === edge.from);
  const link = ({ source, handle }: Edge, difference: LinkDiff['difference']): LinkDiff => ({
    from: source.node.id,
    port: source.port,
    to,
    handle,
    difference,
  });
  return [
    ...was.filter((edge) => !isIn(is, edge)).map((edge) => link(edge, 'removed')),
    ...is.map((edge) => link(edge, isIn(was, edge) ? 'same' : 'added')),
  ];
}

/** Goes down into maps, as far as a change can be told by its key. */
function fieldDiffs(before: JsonObject, after: JsonObject, fields: (values: JsonObject) => Fields): FieldDiff[] {
  const [old, fresh] = [canonical(fields(before), before), canonical(fields(after), after)];
  const under = (path: string[]): FieldDiff[] => {
    const [was, is] = [valueAt(old, path), valueAt(fresh, path)];
    if (isSame(was, is)) return [];
    const written = { before: valueAt(before, path), after: valueAt(after, path) };
    if (!isObject(was) || !isObject(is) || isReordered(was, is)) return [{ path, ...written }];
    const keys = new Set([written.after, written.before].flatMap((value) => Object.keys(asObject(value))));
    return [...keys].flatMap((key) => under([...path, key]));
  };
  return under([]);
}

function isReordered(before: JsonObject, after: JsonObject): boolean {
  const shared = (own: JsonObject, other: JsonObject): string[] =>
    Object.keys(own).filter((key) => Object.hasOwn(other, key));
  return !isSame(shared(before, after), shared(after, before));
}

function fileDiffs(
  before: ReadonlyMap<string, CodeFile> = new Map(),
  after: ReadonlyMap<string, CodeFile> = new Map(),
): FileDiff[] {
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((file) => before.get(file)?.logic !== after.get(file)?.logic)
    .map((file) => ({ file, before: before.get(file)?.text, after: after.get(file)?.text }));
}
