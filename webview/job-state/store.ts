import type { Dimensions, ReactFlowInstance, XYPosition } from '@xyflow/react';
import type { PaletteItem } from '../../core/metamodel/entry';
import { Graph } from '../../core/model/graph';
import { parseJob, type JobDocument, type Position } from '../../core/model/job';
import type { JobAnalysis, ShownColumns } from '../../core/protocol/language';
import type { Bridge } from '../editor/bridge';
import { initialEditorState, selectorHook, type EditorState, type Store } from '../editor/store';
import { linkEndOf, type FlowLink, type FlowNode } from './elements';
import { sourceOf, type LinkEnd } from './placing';

export interface LinkProposal extends LinkEnd {
  from: string;
  /** The node that the user points at, which is `from` for a link drawn backwards. */
  over: string;
  refusal: string | undefined;
}

export interface JobState extends EditorState {
  /** The last text that could be read. A node that an edit left alone keeps its `values` object. */
  document: JobDocument;
  graph: Graph;
  /** Where each node is drawn, whether or not the file says so. */
  positions: ReadonlyMap<string, Position>;
  /** It trails the text by a word while the user types. */
  analysis: JobAnalysis | undefined;
  /** The column whose lineage is lit, and the ids of the nodes that it passes through. */
  lineage: { column: string; nodes: ReadonlySet<string> } | undefined;
  /** React Flow's handle on the view, once the first one is shown. */
  flow: ReactFlowInstance<FlowNode, FlowLink> | undefined;
  /** What React Flow has measured, by its own ids. */
  sizes: ReadonlyMap<string, Dimensions>;
  /** Where the nodes that are being dragged are now, by React Flow's ids. The file hears of it when they are let go. */
  dragged: ReadonlyMap<string, XYPosition>;
  /** The id of the link that what is being dragged would be spliced into. */
  dropLink: string | undefined;
  /** So far that no words can be read. */
  zoomedOut: boolean;
  /** A link while it is being drawn. `start` names the output that one by keyboard starts from. */
  linking: { start: string | undefined; proposal: LinkProposal | undefined };
  paletteOpen: boolean;
  paletteDrag: { item: PaletteItem; x: number; y: number } | undefined;
}

export function initialJobState(host: Bridge): JobState {
  return {
    ...initialEditorState(host),
    document: parseJob(''),
    graph: new Graph([]),
    positions: new Map(),
    analysis: undefined,
    lineage: undefined,
    flow: undefined,
    sizes: new Map(),
    dragged: new Map(),
    dropLink: undefined,
    zoomedOut: false,
    linking: { start: undefined, proposal: undefined },
    paletteOpen: false,
    paletteDrag: undefined,
  };
}

export const useJob = selectorHook((state: JobState) => state);
export const useLinking = selectorHook((state: JobState) => state.linking);

/** The columns that leave a node. The result keeps its identity, so this suits a selector. */
export function columnsAt({ analysis }: JobState, node: string | undefined): ShownColumns | undefined {
  if (!analysis || node === undefined || !Object.hasOwn(analysis.columnsAt, node)) return undefined;
  return analysis.columnLists[analysis.columnsAt[node] ?? -1];
}

export function showLineage(store: Store<JobState>, lineage: JobState['lineage']): void {
  store.set({ lineage });
}

/** Those of the selected links that the job still has. */
export function selectedLinks({ selection, graph }: Pick<JobState, 'selection' | 'graph'>): LinkEnd[] {
  return selection.links.map(linkEndOf).filter((end) => sourceOf(graph, end));
}
