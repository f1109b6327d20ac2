/** The columns that one job or step gives to each table that it writes. */
import type { ColumnAnalysis, ColumnSet, FileColumns, WrittenTable } from '../analysis/columns/model';
import { Graph } from '../model/graph';
import type { JobNode } from '../model/job';
import type { StructField } from '../syntax/sql/data-type';
import { nodeInWords, writerIn, type Unit } from './units';

export interface Output extends Pick<
  WrittenTable,
  'fields' | 'complete' | 'stale' | 'staleTypes' | 'removed' | 'mayHoldMore' | 'trailEnd'
> {
  /** Those of `removed` that this very unit takes away. */
  removedHere: readonly string[];
  /** The node, in words. */
  writer: string;
}

/** By the id of the node that writes. */
export function outputsOf(unit: Unit, analysis: ColumnAnalysis): Map<string, Output> {
  const graph = new Graph(unit.job.nodes);
  const outputs = new Map<string, Output>();
  for (const { node: id } of unit.writes) {
    const node = writerIn(unit, id);
    const output = node && analysis.nodes.get(node)?.output;
    if (!node || !output) continue;
    const feeding = new Set(graph.upstreamOf([node]));
    const read = analysis.tableReads.flatMap((each) => (feeding.has(each.node) ? [each.table] : []));
    const seen = new Set(read.flatMap(({ fields }) => fields.map(({ name }) => name.toLowerCase())));
    for (const feeder of feeding) for (const { key } of analysis.nodes.get(feeder)?.output.columns ?? []) seen.add(key);
    // A query may make a column and drop it again.
    for (const used of analysis.references)
      if (used.kind === 'column' && feeding.has(used.node)) seen.add(used.column.key);
    const kept = new Set(output.columns.map(({ key }) => key));
    const removedHere = [...seen].filter((key) => !kept.has(key));
    const inherited = [...read.flatMap(({ removed }) => removed), ...analysis.unmade].filter((key) => !seen.has(key));
    const complete = output.complete && !unit.isBroken;
    outputs.set(id, {
      fields: fieldsIn(output),
      complete,
      stale: output.stale,
      staleTypes: output.staleTypes,
      removed: [...new Set([...removedHere, ...inherited])],
      removedHere,
      mayHoldMore: output.stale && read.some(({ mayHoldMore }) => mayHoldMore),
      trailEnd: complete ? undefined : trailEndAbove(node, unit, graph, analysis),
      writer: nodeInWords(unit, id),
    });
  }
  return outputs;
}

/** By the source's id. */
export function sourcesOf({ nodes }: ColumnAnalysis): Map<string, FileColumns> {
  const sources = [...nodes].filter(([{ type }]) => type === 'source');
  return new Map(sources.map(([{ id }, { output }]) => [id, { fields: fieldsIn(output), complete: output.complete }]));
}

/** A column holds on to the whole analysis, and a field does not. */
const fieldsIn = ({ columns }: ColumnSet): StructField[] => columns.map(({ name, type }) => ({ name, type }));

/** Follows the columns that are not all known up to where they stop being so. */
function trailEndAbove(writer: JobNode, unit: Unit, graph: Graph, analysis: ColumnAnalysis): string {
  if (unit.isBroken) return `The trail ends at ${nodeInWords(unit, writer.id)}, whose file is not valid JSON.`;
  const trail = new Set([writer]);
  let last = writer;
  for (last of trail) {
    const open = graph.inputsOf(last).find((input) => analysis.nodes.get(input)?.output.complete === false);
    if (open && last.type !== 'python') trail.add(open);
  }
  const inherited = analysis.tableReads.find(({ node, table }) => node === last && table.trailEnd)?.table.trailEnd;
  return inherited ?? trailEndAt(unit, last);
}

const CAUSES: Record<string, string> = {
  notebook: 'a notebook hides the columns',
  python: 'Python hides the columns, and the node declares no "schema"',
  source: 'its columns cannot be read here, and it declares no "schema"',
};

export function trailEndAt(unit: Unit, { id, type, includedBy }: JobNode): string {
  return `The trail ends at ${nodeInWords(unit, includedBy ?? id)}: ${CAUSES[type] ?? 'only a run can tell its columns'}.`;
}
