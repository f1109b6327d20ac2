import { create } from 'zustand';
import { Graph } from '../../core/model/graph';
import { parseJob, type JobDocument, type Position } from '../../core/model/job';
import type { SyntaxProblem } from '../../core/syntax/json-document';
import type { JobAnalysis, ShownColumns } from '../../core/protocol/language';

export interface JobState {
  /** The last text that could be read. A node that an edit left alone keeps its `values` object. */
  document: JobDocument;
  graph: Graph;
  /** Where each node is drawn, whether or not the file says so. */
  positions: ReadonlyMap<string, Position>;
  /** Why the current text cannot be shown or edited. */
  broken: (SyntaxProblem & { line: number }) | undefined;
  /** It trails the text by a word while the user types. */
  analysis: JobAnalysis | undefined;
  /** The column whose lineage is lit, and the ids of the nodes that it passes through. */
  lineage: { column: string; nodes: ReadonlySet<string> } | undefined;
}

export const useJob = create<JobState>(() => ({
  document: parseJob(''),
  graph: new Graph([]),
  positions: new Map(),
  broken: undefined,
  analysis: undefined,
  lineage: undefined,
}));

/** The columns that leave a node. The result keeps its identity, so this suits a selector. */
export function columnsAt({ analysis }: JobState, node: string | undefined): ShownColumns | undefined {
  if (!analysis || node === undefined || !Object.hasOwn(analysis.columnsAt, node)) return undefined;
  return analysis.columnLists[analysis.columnsAt[node] ?? -1];
}

export function showLineage(lineage: JobState['lineage']): void {
  useJob.setState({ lineage });
}
