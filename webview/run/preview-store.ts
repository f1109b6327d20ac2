import { create } from 'zustand';
import { entryOf } from '../../core/catalog/catalog';
import {
  cancelPreviewRequest,
  previewActivityNotice,
  previewNodeNotice,
  previewRequest,
  type PreviewAnswer,
} from '../../core/protocol/run-canvas';
import { failureOf } from '../../core/run/failure';
import { DEFAULT_PREVIEW_ROWS } from '../../core/run/preview';
import { counted } from '../../core/run/wording';
import { ask, listen } from '../editor/bridge';
import { announce, openPanel, reveal, useEditor } from '../editor/store';
import { useJob } from '../job-state/store';
import { useRun } from './run-store';

export interface PreviewOrder {
  node: string;
  limit: number;
  sample: boolean;
  force: boolean;
}

interface PreviewStore {
  pending: (PreviewOrder & { activity: string }) | undefined;
  /** The last preview that was not cancelled. It stays while a newer one is made. */
  shown: (PreviewAnswer & { order: PreviewOrder; serial: number }) | undefined;
  /** Never remembered, since opening a file must start nothing. */
  followsSelection: boolean;
}

export const usePreview = create<PreviewStore>(() => ({
  pending: undefined,
  shown: undefined,
  followsSelection: false,
}));

let lastSerial = 0;

export function canPreview(nodeId: string | undefined): nodeId is string {
  const entry = entryOf(useJob.getState().graph.node(nodeId)?.type ?? '');
  return entry !== undefined && (entry.hasOutput || entry.inputs.length > 0);
}

export async function preview(wish: Pick<PreviewOrder, 'node'> & Partial<PreviewOrder>): Promise<void> {
  const limit = useRun.getState().setup?.previewRows ?? DEFAULT_PREVIEW_ROWS;
  const order = { limit, sample: true, force: false, ...wish };
  const serial = ++lastSerial;
  usePreview.setState({ pending: { ...order, activity: '' } });
  openPanel('preview');
  const answer = await ask(previewRequest, order).catch((error: Error): PreviewAnswer => ({
    outcome: { status: 'failed', error: { ...failureOf(error), kind: 'job' } },
  }));
  if (serial !== lastSerial) return;
  const { outcome } = answer;
  usePreview.setState({
    pending: undefined,
    ...(outcome.status !== 'cancelled' && { shown: { ...answer, order, serial } }),
  });
  if (outcome.status === 'succeeded')
    announce(`Preview of ${order.node}: ${counted(outcome.preview.rows.length, 'row')}.`);
  if (outcome.status === 'failed') announce(`The preview of ${order.node} failed: ${outcome.error.message}`);
}

export function cancelPreview(): void {
  void ask(cancelPreviewRequest, {});
}

export function followSelection(followsSelection: boolean): void {
  usePreview.setState({ followsSelection });
  previewSelectionIfFollowing();
}

function previewSelectionIfFollowing(): void {
  const { selection, panel } = useEditor.getState();
  const { followsSelection, pending, shown } = usePreview.getState();
  const [node] = selection;
  if (!followsSelection || panel !== 'preview' || selection.length !== 1 || !canPreview(node)) return;
  if (node !== (pending ?? shown?.order)?.node) void preview({ node });
}

useEditor.subscribe(({ selection }, before) => selection !== before.selection && previewSelectionIfFollowing());

listen(previewActivityNotice, ({ activity }) => {
  usePreview.setState(({ pending }) => ({ pending: pending && { ...pending, activity } }));
});

listen(previewNodeNotice, ({ node: named }) => {
  const node = named ?? useEditor.getState().selection.find(canPreview);
  if (node === undefined) return announce('Select a node to preview.', { visible: true });
  void preview({ node });
  if (named !== undefined) reveal(named);
});
