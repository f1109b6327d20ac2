import type { ColumnLineage } from '../../core/project/column-lineage';
import type { TableRuns } from '../../core/project/last-runs';
import type { TableColumn } from '../../core/project/misses';
import { lineageRequest, openNodeRequest, trailRequest } from '../../core/protocol/views';
import { failureOf } from '../../core/run/failure';
import type { Bridge } from '../editor/bridge';
import { createPageStore } from '../editor/create-store';
import { selectorHook, type PageStore } from '../editor/store';
import { keepLoaded } from '../editor/view-loading';
import { hubOf, litPath, MOST_CARDS, neighbourhood, networkOf, tableId, type LitPath, type Network } from './network';

export interface Trail extends TableColumn {
  lineage: ColumnLineage;
  path: LitPath;
}

export interface LineageState {
  /** Undefined until the index is ready. */
  network: Network | undefined;
  runs: Record<string, TableRuns>;
  /** How many files the index left out. */
  omitted: number;
  failure: string | undefined;
  /** The vertex whose neighbourhood is drawn. Without one, all is. */
  centre: string | undefined;
  /** How many jobs away the neighbourhood reaches. */
  depth: number;
  selected: string | undefined;
  /** The column that the user asked for last, whose `trail` may be still to come. */
  wanted: TableColumn | undefined;
  trail: Trail | undefined;
  query: string;
}

export type LineageStore = PageStore<LineageState>;

export const useLineage = selectorHook((state: LineageState) => state);

const NO_TRAIL = { wanted: undefined, trail: undefined };

export function createLineageStore(host: Bridge): LineageStore {
  const store = createPageStore<LineageState>(host, {
    ...{ network: undefined, runs: {}, omitted: 0, failure: undefined },
    ...{ centre: undefined, depth: 2, selected: undefined, query: '', ...NO_TRAIL },
  });
  keepLoaded(host, () => load(store).catch((error: unknown) => store.set({ failure: failureOf(error).message })));
  return store;
}

async function load(store: LineageStore): Promise<void> {
  const { graph, runs, start } = await store.host.ask(lineageRequest, {});
  const network = networkOf(graph);
  const kept = (id: string | undefined): string | undefined => (id && network.vertices.has(id) ? id : undefined);
  const ofStart = [...network.vertices.values()].find(
    ({ unit }) => unit && [unit, ...unit.steps].some(({ file }) => file === start),
  )?.id;
  const selected = ofStart ?? kept(store.state.selected);
  const centre = fitsWhole(network)
    ? kept(store.state.centre)
    : (ofStart ?? kept(store.state.centre) ?? selected ?? hubOf(network));
  store.set({
    network,
    runs,
    omitted: graph.omitted,
    failure: undefined,
    selected: store.state.network ? selected : (selected ?? centre),
    centre,
  });
  if (ofStart) show(store, ofStart);
  else if (store.state.wanted) await loadTrail(store, store.state.wanted);
}

export const fitsWhole = ({ vertices }: Network): boolean => vertices.size <= MOST_CARDS;

/** A path that leaves the neighbourhood is drawn in its place. */
export function drawnOf(state: Pick<LineageState, 'network' | 'centre' | 'depth' | 'trail'>): Set<string> {
  const { network, centre, depth, trail } = state;
  if (!network) return new Set();
  const around = centre === undefined ? new Set(network.vertices.keys()) : neighbourhood(network, centre, depth);
  if (!trail || [...trail.path.columns.keys()].every((id) => around.has(id))) return around;
  return neighbourhood(network, tableId(trail.table), Infinity, (id) => trail.path.columns.has(id));
}

/** Selects a vertex, and draws its neighbourhood if it is not in the picture. */
export function show(store: LineageStore, id: string): void {
  if (drawnOf(store.state).has(id)) store.set({ selected: id });
  else centreOn(store, id);
}

export function centreOn(store: LineageStore, id: string | undefined): void {
  store.set({ centre: id, selected: id ?? store.state.selected, ...NO_TRAIL });
}

export function lightColumn(store: LineageStore, column: TableColumn): void {
  show(store, tableId(column.table));
  store.set({ wanted: column });
  void loadTrail(store, column);
}

export function clearTrail(store: LineageStore): void {
  const { selected } = store.state;
  store.set(NO_TRAIL);
  if (selected) show(store, selected);
}

async function loadTrail(store: LineageStore, column: TableColumn): Promise<void> {
  // It fails where an edit has taken the column away.
  const lineage = await store.host.ask(trailRequest, column).catch(() => undefined);
  const { network, wanted } = store.state;
  if (wanted !== column || !network) return;
  if (lineage) store.set({ trail: { ...column, lineage, path: litPath(network, lineage) } });
  else clearTrail(store);
}

export function openNode(store: LineageStore, place: { file: string; node?: string }): void {
  store.host
    .ask(openNodeRequest, { file: place.file, node: place.node })
    .catch((error: unknown) => store.set({ failure: failureOf(error).message }));
}

/** A table opens at the node that writes it, and a source at the first that reads it. */
export function openVertex(store: LineageStore, id: string): void {
  const { table, unit } = store.state.network?.vertices.get(id) ?? {};
  const ofUnit = unit?.kind === 'job' ? { file: unit.file } : unit?.steps[0];
  const place = table ? (table.writers[0] ?? table.readers[0]) : ofUnit;
  if (place) openNode(store, place);
}
