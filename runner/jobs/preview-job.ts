import * as z from 'zod';
import { incrementOf, placesConsulted } from '../../core/catalog/io/incremental';
import type { Cluster } from '../../core/clusters/clusters';
import { nodePython } from '../../core/metamodel/node-writer';
import { Graph } from '../../core/model/graph';
import type { JobNode } from '../../core/model/job';
import { isQualityDestination } from '../../core/model/judges';
import { blockingProblems, type Problem } from '../../core/diagnostics/framework/problem';
import { call } from '../../core/syntax/python';
import type { Inspection } from '../../core/codegen/script';
import { table } from '../../core/run/events';
import { PlainError } from '../../core/run/failure';
import { DEFAULT_PREVIEW_ROWS, MAX_PREVIEW_ROWS, type PreviewOutcome } from '../../core/run/preview';
import { profileColumns } from '../../core/run/profile';
import type { Lease } from '../clusters/lease';
import type { Observer } from '../system/observer';
import {
  inspectOnce,
  outputNamed,
  reportSchema,
  requireSource,
  skippedError,
  type HeadInspection,
  type Inspected,
} from './inspect-job';
import { prepareJob, type JobRequest, type PreparedJob } from './prepare';
import { planQualityPreview } from './preview-quality';
import { planSample } from './preview-sample';
import { failedResult } from './run-script';

/** Transforms whose columns cannot be told from the job's text. */
const WORTH_LEARNING = new Set(['source', 'python', 'sql', 'group_by']);

const sampledRows = z.object({ sampled: z.number() });

export interface PreviewRequest extends JobRequest {
  /** A link: a node's id, or `id.port`. */
  node: string;
  limit?: number;
  /**
   * Unless false, the types of a large CSV or JSON source may come from its first lines. If true, even a node that needs
   * all of a large source, as a total does, gets only its first rows. The preview says both.
   */
  sample?: boolean;
  /** Reads all of each incremental source, in place of its next batch. */
  whole?: boolean;
}

export async function previewJob(
  leaseOf: (cluster: Cluster) => Lease,
  request: PreviewRequest,
  observer: Observer,
): Promise<PreviewOutcome> {
  const { node, limit = DEFAULT_PREVIEW_ROWS } = request;
  try {
    if (!Number.isInteger(limit) || limit < 1 || limit > MAX_PREVIEW_ROWS) {
      throw new PlainError(
        'config',
        `A preview shows from 1 to ${MAX_PREVIEW_ROWS.toLocaleString('en')} rows. Change the limit.`,
      );
    }
    const job = await prepareJob(request);
    const { inspection, fromHead } = await planPreview(job, request, limit);
    const graph = new Graph(job.job.nodes);
    const behind = graph.upstreamOf(inspection.nodes.flatMap((link) => graph.from(link) ?? []));
    const load = !request.whole && canTellBatch(job, behind) ? ({ purpose: 'preview' } as const) : undefined;
    const inspected = await inspectOnce(leaseOf, job, inspection, observer, load, fromHead);
    if (inspected.status !== 'succeeded') return inspected;

    const { result, values, typeSample } = inspected;
    const found = table.safeParse(values.get(node)).data;
    if (!found) throw skippedError(node);
    const shown = { columns: found.columns, rows: found.rows.slice(0, limit) };
    const sampled = [...values].flatMap(([source, value]) => {
      const rows = sampledRows.safeParse(value).data?.sampled;
      return rows === undefined ? [] : [{ node: source, rows }];
    });
    const warnings = result.warnings.map((event) => ({ node: event.node, message: event.message }));
    const increments = behind.filter(incrementOf).map(({ id }) => {
      const batch = result.batches.find((event) => event.node === id);
      return { node: id, batch: batch ? { text: batch.text, isEmpty: batch.isEmpty } : null };
    });
    const facts = {
      truncated: found.rows.length > limit,
      sampled,
      typeSample,
      increments,
      warnings,
      seconds: result.seconds,
    };
    return { status: 'succeeded', preview: { node, ...shown, ...facts, profile: profileColumns(shown) } };
  } catch (error) {
    return { status: 'failed', error: failedResult(error).error };
  }
}

/** The state is found through the destinations, whose places an unfinished job may not have yet. */
function canTellBatch({ job, problems }: PreparedJob, nodes: JobNode[]): boolean {
  const places = new Set(placesConsulted(job, nodes).map(({ id }) => id));
  const isOfPlace = ({ node = '', path: [field] }: Problem): boolean =>
    places.has(node) && ['format', 'path', 'options'].includes(String(field));
  const faults = blockingProblems(problems).filter(({ code }) => code !== 'increment-replaces');
  return places.size > 0 && !faults.some(isOfPlace);
}

interface PreviewPlan {
  inspection: Inspection;
  fromHead?: HeadInspection;
}

async function planPreview(
  job: PreparedJob,
  { node: id, force, sample, whole }: PreviewRequest,
  limit: number,
): Promise<PreviewPlan> {
  const graph = new Graph(job.job.nodes);
  const { node } = outputNamed(job, graph, id, force);
  if (isQualityDestination(node.type)) return { inspection: planQualityPreview(graph, node, limit + 1) };
  const chain: [JobNode, ...JobNode[]] = [requireSource(graph, node, id), ...graph.mainChain(node).slice(1)];
  const { source, rows, headLines } = await planSample(graph, chain, { folder: job.folder, limit, sample });
  const learned = graph.upstreamOf([node]).filter((other) => other !== node && WORTH_LEARNING.has(other.type));
  const inspection: Inspection = {
    nodes: [...learned.map((other) => other.id), id],
    // One row more than is shown tells whether there are more.
    statement: (shown, frame) =>
      shown === id ? call('jg.preview_node', [nodePython(id), frame, `${limit + 1}`]) : reportSchema(shown, frame),
    source: (each, read) =>
      rows && each.id === source.id ? call('jg.sample_source', ['node', read, `${rows}`]) : read,
  };
  if (!headLines || (incrementOf(source) && !whole)) return { inspection };
  const opening = call('jg.keep_to_head', [nodePython(source.id), `${headLines}`]);
  const suffices = ({ values }: Inspected): boolean =>
    rows ? values.has(source.id) : (table.safeParse(values.get(id)).data?.rows.length ?? 0) > limit;
  return { inspection, fromHead: { inspection: { ...inspection, opening }, suffices } };
}
