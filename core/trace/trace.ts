/** A trace's result: for each node of the job file, how many of the traced rows leave it, and why not all. */
import * as z from 'zod';
import { entryOf } from '../catalog/catalog';
import { startsFlow } from '../catalog/ports';
import { keepsLeftOnly } from '../catalog/transforms/join';
import type { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import { linkTo, mainLinkOf } from '../model/links';
import { PlainError, type Unfinished } from '../run/failure';
import { counted } from '../run/wording';
import type { Json } from '../syntax/json';
import { listed } from '../text/spelling';
import type { TraceScope } from './plan-trace';
import { finding, reasonFor, type TraceReason } from './reasons';

export interface TraceStep {
  /** A node's id. Where the trace starts at a port, that link. */
  node: string;
  /** The traced rows that go on from it, or that a destination is given. Null beyond the end of the trail. */
  rows: number | null;
  type: string;
  /** The condition picked the rows here. */
  start?: true;
  /** The traced rows that leave by each named port. */
  ports?: Record<string, number | null>;
  /** Here or above, rows were found again by their values, so the count may be wrong. */
  inferred?: true;
  reasons: TraceReason[];
}

export type TraceOutcome = { status: 'succeeded'; steps: TraceStep[] } | Unfinished;

const passed = z.object({ outputs: z.array(z.number()), findings: z.array(finding) });
/** Of a start that lacks a column of the condition, or has values that it cannot be applied to. */
const unfit = z.object({ lacks: z.array(z.string()), misfit: z.string() }).partial();

const MOST_NAMED_COLUMNS = 30;

type Count = Pick<TraceStep, 'rows' | 'inferred'>;

const NONE: Count = { rows: 0 };

const MISFIT = {
  effect: 'note',
  rows: 0,
  brief: 'the condition does not fit',
  message: 'The condition cannot be applied to its values, so none of its rows are traced.',
} as const;

/** `reports` are the values of the script's `result` events. A node that sent none passed its rows on. */
export function readTrace(graph: Graph, scope: TraceScope, reports: ReadonlyMap<string, Json>): TraceStep[] {
  const starts = scope.from === undefined ? scope.nodes.filter(startsFlow).map(({ id }) => id) : [scope.from];
  if (!starts.some((link) => passed.safeParse(reports.get(link)).success)) throw unfitError(starts, reports);

  const counts = new Map<string | undefined, Count>();
  const steps: TraceStep[] = [];
  if (scope.from !== undefined) {
    const rows = passed.parse(reports.get(scope.from)).outputs[0] ?? 0;
    counts.set(scope.from, { rows });
    steps.push({ node: scope.from, rows, type: graph.from(scope.from)?.type ?? '', start: true, reasons: [] });
  }
  const included = new Map<string, TraceReason[]>();
  for (const node of scope.nodes) {
    const step = stepOf(graph, node, passed.safeParse(reports.get(node.id)).data, counts);
    const misfit = unfit.safeParse(reports.get(node.id)).data?.misfit;
    if (misfit !== undefined) step.reasons.push({ ...MISFIT, examples: [misfit] });
    counts.set(node.id, step);
    for (const [port, rows] of Object.entries(step.ports ?? {})) {
      // An include's port is a node of its own, which comes before it.
      const link = linkTo(node.id, port);
      if (!graph.node(link)) counts.set(link, { rows, inferred: step.inferred });
    }
    if (node.includedBy === undefined) steps.push(step);
    else included.set(node.includedBy, [...(included.get(node.includedBy) ?? []), ...within(node, step.reasons)]);
  }
  return steps.map((step) => {
    if (step.type !== 'include' || step.start) return step;
    const invalid = counts.get(linkTo(step.node, 'invalid'));
    return { ...step, ports: invalid && { invalid: invalid.rows }, reasons: included.get(step.node) ?? [] };
  });
}

function stepOf(
  graph: Graph,
  node: JobNode,
  report: z.infer<typeof passed> | undefined,
  counts: ReadonlyMap<string | undefined, Count>,
): TraceStep {
  const main = mainLinkOf(node);
  const inputs = (report ? node.links.filter(({ handle }) => givesRows(node, handle)) : [main]).map(
    (link) => counts.get(link?.from) ?? NONE,
  );
  const causes = report?.findings.map(({ cause }) => cause) ?? [];
  const isLost = causes.includes('lost') || inputs.some(({ rows }) => rows === null);
  const isInferred = !isLost && (causes.includes('inferred') || inputs.some(({ inferred }) => inferred));
  const outputs = report?.outputs ?? [inputs[0]?.rows ?? 0];
  const linked = graph.edgesFrom(node).find(({ source }) => source.port !== undefined)?.source.port;
  const ports = (entryOf(node.type)?.outputs ?? []).flatMap(({ port }, index): [string, number | null][] =>
    port && (index < outputs.length || port === linked) ? [[port, isLost ? null : (outputs[index] ?? 0)]] : [],
  );
  return {
    node: node.id,
    rows: isLost ? null : (outputs[0] ?? 0),
    type: node.type,
    start: (report && startsFlow(node)) || undefined,
    ports: ports.length > 0 ? Object.fromEntries(ports) : undefined,
    inferred: isInferred || undefined,
    reasons: (report?.findings ?? []).map((found) => reasonFor(node, found, node.includedBy ? undefined : linked)),
  };
}

/** Whether rows of this input can be among those that leave. */
function givesRows({ type, values }: JobNode, handle: string): boolean {
  const onlyLooksUp = type === 'check' || (type === 'join' && keepsLeftOnly(values));
  return handle === 'input' || !onlyLooksUp;
}

const within = ({ id }: JobNode, reasons: TraceReason[]): TraceReason[] =>
  reasons.map((reason) => ({ ...reason, message: `${id}: ${reason.message}` }));

function unfitError(starts: string[], reports: ReadonlyMap<string, Json>): PlainError {
  for (const link of starts) {
    const misfit = unfit.safeParse(reports.get(link)).data?.misfit;
    if (misfit !== undefined) return new PlainError('job', `The condition cannot be applied to ${link}. ${misfit}`);
  }
  const lists = starts.flatMap((link) => {
    const names = unfit.safeParse(reports.get(link)).data?.lacks;
    const more = names && names.length > MOST_NAMED_COLUMNS ? ', …' : '';
    return names ? [`${link} has ${names.slice(0, MOST_NAMED_COLUMNS).join(', ')}${more}.`] : [];
  });
  const cause = lists.length > 0 ? 'The condition names a column that is not there.' : 'No rows are read to trace.';
  const message = [cause, ...lists, 'Correct it, or start the trace at another node.'].join(' ');
  return new PlainError('job', message, { condition: lists.length > 0 ? 'UNRESOLVED_COLUMN' : undefined });
}

/** How many traced rows are on a link. Undefined where the trace does not cover it. */
export function countAt(steps: readonly TraceStep[], link: string): Count | undefined {
  for (const step of steps) {
    if (step.node === link) return step;
    const port = Object.entries(step.ports ?? {}).find(([name]) => linkTo(step.node, name) === link);
    if (port) return { rows: port[1], inferred: step.inferred };
  }
  return undefined;
}

export function countText({ rows, inferred }: Count): string {
  return rows === null ? '?' : `${inferred ? '≈' : ''}${rows.toLocaleString('en')}`;
}

/** Where the rows were found, and what of them arrives. */
export function traceSummary(steps: readonly TraceStep[]): string {
  const starts = steps.filter(({ start }) => start);
  const found = starts.filter(({ rows }) => rows).map(({ node, rows }) => `${counted(rows ?? 0, 'row')} of ${node}`);
  if (found.length === 0)
    return `No row of ${listed(
      starts.map(({ node }) => node),
      'or',
    )} matches.`;
  const destinations = steps.filter(({ type, start }) => type === 'destination' && !start);
  const reached = destinations.filter(({ rows }) => rows !== 0).map((step) => `${step.node} gets ${countText(step)}`);
  const end =
    reached.length > 0 ? `: ${reached.join(', ')}` : destinations.length > 0 ? ': no destination gets any' : '';
  return `Traced ${listed(found, 'and')}${end}.`;
}
