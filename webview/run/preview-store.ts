import { hasPreview, hasRows } from '../../core/catalog/ports';
import {
  cancelPreviewRequest,
  makeTestRequest,
  previewActivityNotice,
  previewNodeNotice,
  previewRequest,
  type PreviewAnswer,
} from '../../core/protocol/run-canvas';
import { refused } from '../../core/run/failure';
import { DEFAULT_PREVIEW_ROWS, type Preview } from '../../core/run/preview';
import { counted } from '../../core/run/wording';
import { announce, openPanel, reveal, selectorHook, showRefusal, update, type Store } from '../editor/store';
import type { JobState } from '../job-state/store';
import type { RunPanelState } from './run-store';

export interface PreviewOrder {
  /** A link: a node's id, or `id.port`. */
  node: string;
  limit: number;
  sample: boolean;
  /** All of each incremental source, in place of its next batch. */
  whole: boolean;
  force: boolean;
}

interface Previewing {
  pending: (PreviewOrder & { activity: string }) | undefined;
  /** The last preview that was not cancelled. It stays while a newer one is made. */
  shown: (PreviewAnswer & { order: PreviewOrder; serial: number }) | undefined;
  /** Never remembered, since opening a file must start nothing. */
  followsSelection: boolean;
  /** Counts the previews that were asked for. */
  serial: number;
}

export interface PreviewState extends JobState, RunPanelState {
  preview: Previewing;
}

export const NO_PREVIEW: Previewing = { pending: undefined, shown: undefined, followsSelection: false, serial: 0 };

export const usePreviewState = selectorHook((state: PreviewState) => state);
export const usePreview = selectorHook((state: PreviewState) => state.preview);

export function canPreview({ graph }: JobState, link: string): boolean {
  return hasPreview(graph.from(link)?.type ?? '');
}

export function canMakeTest({ graph }: JobState, link: string): boolean {
  return hasRows(graph.from(link)?.type ?? '');
}

/** The id of the node whose rows are shown or on their way, by whichever port. */
export function previewedNode({ graph, preview: { pending, shown } }: PreviewState): string | undefined {
  return graph.from((pending ?? shown?.order)?.node)?.id;
}

export function makeTest(store: Store<PreviewState>, link: string): void {
  store.host.ask(makeTestRequest, { node: link }).catch((error) => showRefusal(store, error));
}

/** The one selected node, if it has rows to show. */
export function previewableSelection(state: JobState): string | undefined {
  const { nodes } = state.selection;
  return nodes.length === 1 ? nodes.find((id) => canPreview(state, id)) : undefined;
}

/** Gives the rows, unless it fails or a newer one overtakes it. */
export async function preview(
  store: Store<PreviewState>,
  wish: Pick<PreviewOrder, 'node'> & Partial<PreviewOrder>,
): Promise<Preview | undefined> {
  const limit = store.state.run.setup?.previewRows ?? DEFAULT_PREVIEW_ROWS;
  const order = { limit, sample: true, whole: false, force: false, ...wish };
  const serial = store.state.preview.serial + 1;
  update(store, 'preview', { serial, pending: { ...order, activity: '' } });
  openPanel(store, 'preview');
  const answer = await store.host
    .ask(previewRequest, order)
    .catch((error: Error): PreviewAnswer => ({ outcome: refused(error) }));
  if (serial !== store.state.preview.serial) return undefined;
  const { outcome } = answer;
  // Right after a run nothing is new, and an empty grid would help nobody who is working on the job.
  if (wish.whole === undefined && outcome.status === 'succeeded' && isNothingNew(outcome.preview))
    return preview(store, { ...order, whole: true });
  update(store, 'preview', {
    pending: undefined,
    ...(outcome.status !== 'cancelled' && { shown: { ...answer, order, serial } }),
  });
  if (outcome.status === 'succeeded')
    announce(store, `Preview of ${order.node}: ${counted(outcome.preview.rows.length, 'row')}.`);
  if (outcome.status === 'failed') announce(store, `The preview of ${order.node} failed: ${outcome.error.message}`);
  return outcome.status === 'succeeded' ? outcome.preview : undefined;
}

function isNothingNew({ increments }: Preview): boolean {
  return increments.length > 0 && increments.every(({ batch }) => batch?.isEmpty);
}

export function cancelPreview(store: Store<PreviewState>): void {
  void store.host.ask(cancelPreviewRequest, {});
}

export function followSelection(store: Store<PreviewState>, followsSelection: boolean): void {
  update(store, 'preview', { followsSelection });
  previewSelectionIfFollowing(store);
}

function previewSelectionIfFollowing(store: Store<PreviewState>): void {
  const { followsSelection } = store.state.preview;
  const node = previewableSelection(store.state);
  if (!followsSelection || store.state.panel !== 'preview' || node === undefined) return;
  if (node !== previewedNode(store.state)) void preview(store, { node });
}

export function followPreviews(store: Store<PreviewState>): void {
  store.subscribe(({ selection }, before) => selection !== before.selection && previewSelectionIfFollowing(store));

  store.host.listen(previewActivityNotice, ({ activity }) => {
    const { pending } = store.state.preview;
    update(store, 'preview', { pending: pending && { ...pending, activity } });
  });

  store.host.listen(previewNodeNotice, ({ node: named }) => {
    const node = named ?? store.state.selection.nodes.find((id) => canPreview(store.state, id));
    const [selected] = store.state.selection.nodes;
    const refusal = selected === undefined ? 'Select a node to preview.' : `${selected} has no rows to preview.`;
    if (node === undefined) return announce(store, refusal, { visible: true });
    void preview(store, { node });
    if (named !== undefined) reveal(store, store.state.graph.from(named)?.id ?? named);
  });
}
