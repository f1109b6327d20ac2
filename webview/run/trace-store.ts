import { cancelTraceRequest, traceActivityNotice, traceRequest } from '../../core/protocol/trace-canvas';
import { refused } from '../../core/run/failure';
import { traceSummary, type TraceOutcome, type TraceStep } from '../../core/trace/trace';
import { announce, openPanel, selectorHook, update, type Store } from '../editor/store';
import type { JobState } from '../job-state/store';
import { fingerprintsOf, type RunPanelState } from './run-store';

export interface TraceOrder {
  where: string;
  /** A link. Without one the trace starts at the sources. */
  from: string | undefined;
}

interface Tracing {
  /** What the panel's form holds. */
  draft: TraceOrder;
  pending: { activity: string } | undefined;
  /** The last trace that was not cancelled, with the fingerprints of the job that it was made of. */
  shown: { order: TraceOrder; outcome: TraceOutcome; fingerprints: ReadonlyMap<string, string> } | undefined;
  /** Counts the traces that were asked for. */
  serial: number;
}

export interface TraceState extends JobState, RunPanelState {
  trace: Tracing;
}

export const NO_TRACE: Tracing = {
  draft: { where: '', from: undefined },
  pending: undefined,
  shown: undefined,
  serial: 0,
};

export const useTraceState = selectorHook((state: TraceState) => state);
export const useTrace = selectorHook((state: TraceState) => state.trace);

export async function trace(store: Store<TraceState>, order: TraceOrder, force = false): Promise<void> {
  const serial = store.state.trace.serial + 1;
  const fingerprints = fingerprintsOf(store.state.document.job);
  update(store, 'trace', { serial, draft: order, pending: { activity: '' } });
  openPanel(store, 'trace');
  const outcome = await store.host.ask(traceRequest, { ...order, force }).catch(refused);
  if (serial !== store.state.trace.serial) return;
  update(store, 'trace', {
    pending: undefined,
    ...(outcome.status !== 'cancelled' && { shown: { order, outcome, fingerprints } }),
  });
  if (outcome.status === 'succeeded') announce(store, traceSummary(outcome.steps));
  if (outcome.status === 'failed') announce(store, `The trace failed: ${outcome.error.message}`);
}

export function cancelTrace(store: Store<TraceState>): void {
  void store.host.ask(cancelTraceRequest, {});
}

/** The shown trace's steps, unless this node or one that feeds it has been edited since. */
export function stepsValidAt(
  { trace: { shown }, document }: TraceState,
  id: string | undefined,
): TraceStep[] | undefined {
  if (shown?.outcome.status !== 'succeeded' || id === undefined) return undefined;
  return shown.fingerprints.get(id) === fingerprintsOf(document.job).get(id) ? shown.outcome.steps : undefined;
}

export function followTraces(store: Store<TraceState>): void {
  store.host.listen(traceActivityNotice, ({ activity }) => {
    if (store.state.trace.pending) update(store, 'trace', { pending: { activity } });
  });
}
