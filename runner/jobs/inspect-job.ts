import path from 'node:path';
import { hasPort, outputPortsOf, startsFlow } from '../../core/catalog/ports';
import type { Cluster } from '../../core/clusters/clusters';
import { upstreamProblems } from '../../core/diagnostics/upstream-problems';
import type { Graph, Output } from '../../core/model/graph';
import type { JobNode } from '../../core/model/job';
import { PlainError, type Unfinished } from '../../core/run/failure';
import type { Json } from '../../core/syntax/json';
import { call, type Python } from '../../core/syntax/python';
import type { LoadUse } from '../../core/codegen/loads';
import type { Inspection } from '../../core/codegen/script';
import { nodePython } from '../../core/metamodel/node-writer';
import type { ColumnInfo } from '../../core/run/events';
import type { TypeSample } from '../../core/run/preview';
import type { EventOf, RunResult, RunUpdate } from '../../core/run/result';
import type { Lease } from '../clusters/lease';
import { saveLearnedSchemas } from '../history/learned-schemas';
import type { Observer } from '../system/observer';
import { executeJob } from './execute';
import { refuseProblems, type PreparedJob } from './prepare';

export interface Inspected {
  result: RunResult;
  /** Of the `result` events, by node. */
  values: Map<string, Json>;
  schemas: Map<string, ColumnInfo[]>;
  /** Whether a source's reader kept to its first lines. */
  isFromHead: boolean;
  typeSample?: TypeSample;
}

/** An inspection that lets a source keep to its first lines, and whether those gave what is wanted. */
export interface HeadInspection {
  inspection: Inspection;
  suffices(found: Inspected): boolean;
}

export function reportSchema(node: string, frame: string): Python {
  return call('jg.report_schema', [nodePython(node), frame]);
}

/** Runs a script that looks at some nodes and writes nothing. The schemas that it reports are cached, if they are sure. */
export async function inspectJob(
  lease: Lease,
  job: PreparedJob,
  inspect: Inspection,
  observer: Observer,
  load?: LoadUse,
): Promise<Inspected> {
  const values = new Map<string, Json>();
  const schemas = new Map<string, ColumnInfo[]>();
  let head: EventOf<'head'> | undefined;
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === 'result') values.set(update.node, update.value);
    else if (update.type === 'schema') schemas.set(update.node, update.columns);
    else if (update.type === 'head') head = update;
    else observer.onUpdate?.(update);
  };
  const result = await executeJob(lease, job, { inspect, load }, { signal: observer.signal, onUpdate });
  const typeSample = head?.infersTypes ? { node: head.node, lines: head.lines } : undefined;
  // A project that is read only can still be previewed.
  if (schemas.size > 0 && !typeSample) await saveLearnedSchemas(job.file, job.job, schemas).catch(() => undefined);
  return { result, values, schemas, isFromHead: head !== undefined, typeSample };
}

/** The same, on a lease of its own. What fails or falls short `fromHead` is done again from all the lines. */
export async function inspectOnce(
  leaseOf: (cluster: Cluster) => Lease,
  job: PreparedJob,
  inspect: Inspection,
  observer: Observer,
  load?: LoadUse,
  fromHead?: HeadInspection,
): Promise<({ status: 'succeeded' } & Inspected) | Unfinished> {
  const lease = leaseOf(job.cluster);
  let inspected = await inspectJob(lease, job, fromHead?.inspection ?? inspect, observer, load);
  const { status } = inspected.result;
  if (inspected.isFromHead && (status === 'failed' || (status === 'succeeded' && !fromHead?.suffices(inspected))))
    inspected = await inspectJob(lease, job, inspect, observer, load);
  const error = (await lease.release(observer)).error ?? inspected.result.error;
  if (error) return { status: 'failed', error };
  return inspected.result.status === 'cancelled' ? { status: 'cancelled' } : { status: 'succeeded', ...inspected };
}

/** What a link names. It throws where there is no such thing, or what feeds it has errors. */
export function outputNamed(job: PreparedJob, graph: Graph, link: string, force: boolean | undefined): Output {
  const { node, port } = graph.output(link) ?? {};
  refuseProblems(job, upstreamProblems(job, link), force);
  if (!node) {
    const ids = job.document.job.nodes.slice(0, 30).map((other) => other.id);
    throw new PlainError('config', `${path.basename(job.file)} has no node "${link}". Use one of: ${ids.join(', ')}.`);
  }
  if (port !== undefined && !hasPort(node.type, port)) {
    const links = outputPortsOf(node).map((output) => output.link);
    throw new PlainError('config', `${node.id} has no port "${port}". Use one of: ${links.join(', ') || node.id}.`);
  }
  return { node, port };
}

/** The node at which the main links that lead to this one start. */
export function requireSource(graph: Graph, node: JobNode, link: string): JobNode {
  const [source] = graph.mainChain(node);
  if (source && startsFlow(source)) return source;
  throw new PlainError('job', `No source feeds ${link}, so it has no rows to show. Choose a node that one feeds.`, {
    node: link,
  });
}

export const skippedError = (link: string): PlainError =>
  new PlainError('job', `${link} has no rows: a skip_if_false leaves it out. Change the parameters.`, { node: link });
