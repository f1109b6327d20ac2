import type { DestinationDiff, JobComparison } from '../../core/diff/comparison';
import {
  cancelRowsRequest,
  compareRowsRequest,
  comparisonRequest,
  rowsActivityNotice,
} from '../../core/protocol/views';
import { failureOf, type RunFailure } from '../../core/run/failure';
import type { Bridge } from '../editor/bridge';
import { createPageStore } from '../editor/create-store';
import { selectorHook, type PageStore } from '../editor/store';
import { keepLoaded } from '../editor/view-loading';

export interface ComparedRows {
  destinations: DestinationDiff[];
  basis: string;
  /** The `logicOf` the comparison that they came with. */
  logic: string;
}

export interface CompareState {
  name: string;
  ref: string;
  /** The last that could be made with this ref. */
  comparison: JobComparison | undefined;
  /** Why there is no newer one. */
  failure: string | undefined;
  selected: string | undefined;
  rows: ComparedRows | undefined;
  rowsFailure: RunFailure | undefined;
  /** Set while rows are being compared. */
  underWay: { activity: string } | undefined;
  /** The keys that the user has chosen, by destination. */
  keys: Record<string, string[]>;
}

export type CompareStore = PageStore<CompareState>;

export const useCompare = selectorHook((state: CompareState) => state);

const NO_ROWS = { rows: undefined, rowsFailure: undefined, underWay: undefined };

export function createCompareStore(host: Bridge): CompareStore {
  const store = createPageStore<CompareState>(host, {
    ...{ name: '', ref: '', comparison: undefined, failure: undefined, selected: undefined, keys: {} },
    ...NO_ROWS,
  });
  host.listen(rowsActivityNotice, ({ activity }) => store.state.underWay && store.set({ underWay: { activity } }));
  keepLoaded(host, () => load(store).catch((error: unknown) => store.set({ failure: failureOf(error).message })));
  return store;
}

async function load(store: CompareStore): Promise<void> {
  const { name, ref, outcome } = await store.host.ask(comparisonRequest, {});
  if (ref !== store.state.ref) store.set({ name, ref, comparison: undefined, selected: undefined, ...NO_ROWS });
  if (outcome.status === 'failed') store.set({ failure: outcome.error.message });
  if (outcome.status !== 'succeeded') return;
  const { comparison: last } = store.state;
  const isNew = JSON.stringify(last) !== JSON.stringify(outcome.comparison);
  store.set({ comparison: isNew ? outcome.comparison : last, failure: undefined });
}

/** Changes whenever either version does, but for a move or a comment. */
export const logicOf = ({ commit, diff }: JobComparison): string =>
  JSON.stringify([commit, diff.settings, diff.nodes.map(({ node, fields, files }) => [node.id, fields, files])]);

export async function compareRows(store: CompareStore, { force = false } = {}): Promise<void> {
  // A key that was chosen for a destination or a column that has gone must not fail every later try.
  const keys = store.state.rowsFailure && !force ? {} : { ...store.state.keys };
  store.set({ keys, underWay: { activity: '' }, rowsFailure: undefined });
  const { outcome, basis } = await store.host
    .ask(compareRowsRequest, { keys, force })
    .catch((error: unknown) => ({ outcome: { status: 'failed', error: failureOf(error) } as const, basis: '' }));
  const isSuperseded = store.state.keys !== keys || !store.state.underWay;
  if (isSuperseded) return;
  store.set({ underWay: undefined });
  if (outcome.status === 'failed') store.set({ rows: undefined, rowsFailure: outcome.error });
  if (outcome.status === 'succeeded')
    store.set({ rows: { destinations: outcome.comparison.data ?? [], basis, logic: logicOf(outcome.comparison) } });
}

export function toggleKey(store: CompareStore, destination: DestinationDiff, column: string): void {
  const chosen = keysOf(store.state.keys, destination);
  const keys = chosen.includes(column) ? chosen.filter((name) => name !== column) : [...chosen, column];
  store.set({ keys: { ...store.state.keys, [destination.node]: keys } });
  void compareRows(store);
}

export const keysOf = (chosen: CompareState['keys'], { node, keys }: DestinationDiff): string[] =>
  (Object.hasOwn(chosen, node) && chosen[node]) || keys;

export function cancelRows(store: CompareStore): void {
  store.set({ underWay: undefined, keys: {} });
  void store.host.ask(cancelRowsRequest, {});
}

export function closeRows(store: CompareStore): void {
  cancelRows(store);
  store.set(NO_ROWS);
}
