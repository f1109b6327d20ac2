import { JOB_FIELDS } from '../catalog/catalog';
import type { Handle } from '../model/links';
import { Graph, type Edge } from '../model/graph';
import type { JobDocument, JobNode } from '../model/job';
import { asObject, type Json, type JsonObject } from '../syntax/json';
import { changedKeys } from './change';

export type Difference = 'added' | 'removed' | 'changed' | 'same';

export interface FieldDiff {
  key: string;
  before: Json | undefined;
  after: Json | undefined;
}

export interface NodeDiff {
  /** As it would be; a removed one as it was. */
  node: JobNode;
  difference: Difference;
  fields: FieldDiff[];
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

export function diffJobs(before: JobDocument, after: JobDocument): JobDiff {
  const [old, fresh] = [new Graph(before.job.nodes), new Graph(after.job.nodes)];
  const ids = [...new Set([...fresh.nodes, ...old.nodes].map(({ id }) => id))];
  const nodes = ids.flatMap((id): NodeDiff[] => {
    const [was, is] = [old.node(id), fresh.node(id)];
    const fields = fieldDiffs(was?.values ?? {}, is?.values ?? {}).filter(({ key }) => key !== 'id');
    const node = is ?? was;
    return node
      ? [{ node, fields, difference: !was ? 'added' : !is ? 'removed' : fields.length > 0 ? 'changed' : 'same' }]
      : [];
  });
  const links = ids.flatMap((to) => {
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
  });
  const settings = fieldDiffs(asObject(before.value), asObject(after.value)).filter(({ key }) => key in JOB_FIELDS);
  return { nodes, links, settings };
}

const fieldDiffs = (before: JsonObject, after: JsonObject): FieldDiff[] =>
  changedKeys(before, after).map((key) => ({ key, before: before[key], after: after[key] }));
