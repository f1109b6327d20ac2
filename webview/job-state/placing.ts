/** Where a new node goes, and what it is linked to. */
import { entryOf } from '../../core/catalog/catalog';
import { formatOf } from '../../core/catalog/formats/formats';
import { incrementOf } from '../../core/catalog/io/incremental';
import { hasOutput, inputPortsOf, takesInput } from '../../core/catalog/ports';
import { spotsCovered } from '../../core/layout/cards';
import type { PaletteItem } from '../../core/metamodel/entry';
import { freshId } from '../../core/model/ids';
import type { Intent } from '../../core/model/intent';
import { linkAt, type Handle } from '../../core/model/links';
import { liveRuleRuns } from '../../core/model/rule-runs';
import type { Graph } from '../../core/model/graph';
import type { JobNode, Position } from '../../core/model/job';
import { asText, withoutUndefined, type JsonObject } from '../../core/syntax/json';
import { COLUMN_PITCH, NODE_WIDTH, Occupancy, ROW_PITCH, spotAfter } from '../../core/layout/spots';

export interface Scene {
  graph: Graph;
  positions: ReadonlyMap<string, Position>;
}

/** A link is named by its end, as a handle takes only one. */
export interface LinkEnd {
  to: string;
  handle: Handle;
}

/** `next` is after the last transform. The selection only says which chain's, where it is at the end of one. */
export type Placement =
  | { kind: 'next'; selected: string | undefined }
  | { kind: 'after'; node: string }
  | { kind: 'at'; position: Position; input?: string }
  | { kind: 'into'; link: LinkEnd };

export const canSplice = (type: string): boolean => takesInput(type) && hasOutput(type);

export function intentsToAdd(scene: Scene, item: PaletteItem, placement: Placement): Intent[] {
  const id = freshId(item.idStem, new Set(scene.graph.nodes.map((node) => node.id)));
  const { type, ...fields } = item.values;
  const valuesWith = (input?: string) => ({
    id,
    type,
    input: takesInput(type) ? input : undefined,
    ...fields,
    ...(startsAsAppend(scene.graph, item, input) && { mode: 'append' }),
  });
  const add = (position: Position, input?: string): Intent => ({
    kind: 'add',
    nodes: [{ values: withoutUndefined(valuesWith(input)), position }],
  });
  const insert = (from: JobNode, links: LinkEnd[], input = from.id): Intent[] =>
    intentsToPlace(scene, from, links, valuesWith(input));

  if (placement.kind === 'at') {
    return [add(placement.position, placement.input ?? looseEndBefore(scene, placement.position)?.id)];
  }
  if (placement.kind === 'into') {
    const from = sourceOf(scene.graph, placement.link);
    return from ? insert(from, [placement.link], linkEndingAt(scene.graph, placement.link)) : [];
  }

  const selected = scene.graph.node(placement.kind === 'after' ? placement.node : placement.selected);
  if (!takesInput(type)) {
    const handle = selected && hasOutput(type) ? freeHandle(selected) : undefined;
    if (!selected || !handle) return [add(spotAfter(scene.positions, undefined))];
    const [x, y] = positionOf(scene, selected);
    const spot = freeSpot(scene, [x - COLUMN_PITCH, handle === 'input' ? y : y + ROW_PITCH]);
    return [add(spot), { kind: 'connect', from: id, to: selected.id, handle }];
  }

  const selectedEnd = selected?.type === 'destination' ? selected : undefined;
  const leads = selected && (placement.kind === 'after' || endsChain(scene.graph, selected));
  const chosen = selectedEnd ? scene.graph.from(selectedEnd.input) : leads ? selected : undefined;
  const from = chosen ?? scene.graph.nodes.findLast((node) => endsChain(scene.graph, node));
  if (!from || !hasOutput(type)) return [add(spotAfter(scene.positions, from?.id), from?.id)];
  const lastRule = type === 'rule' && placement.kind === 'next' ? lastQuarantinedRule(scene.graph) : undefined;
  if (lastRule && lastRule !== from) return insert(lastRule, linksFrom(scene.graph, lastRule));
  if (selectedEnd && chosen) return insert(from, [{ to: selectedEnd.id, handle: 'input' }], selectedEnd.input);
  const second = placement.kind === 'next' ? secondHandleOf(item) : undefined;
  const [main, side] = (second && endsToJoin(scene.graph, from)) || [from];
  const joining: Intent[] = second && side ? [{ kind: 'connect', from: side.id, to: id, handle: second }] : [];
  return [...insert(main, linksFrom(scene.graph, main)), ...joining];
}

/** Behind an incremental source, an overwrite would keep only the last batch. */
function startsAsAppend(graph: Graph, { values }: PaletteItem, input: string | undefined): boolean {
  const from = values.type === 'destination' ? graph.from(input) : undefined;
  const canAppend = formatOf(asText(values.format))?.modes.includes('append') ?? true;
  return from !== undefined && canAppend && graph.upstreamOf([from]).some(incrementOf);
}

/** Puts a new node between an output and all that it feeds. A destination has none, so it goes before that. */
export function intentsToInsert(
  scene: Scene,
  link: string,
  values: PaletteItem['values'],
): { id: string; intents: Intent[] } {
  const { graph } = scene;
  const id = freshId(values.type, new Set(graph.nodes.map((node) => node.id)));
  const end = graph.node(link)?.type === 'destination' ? { to: link, handle: 'input' } : undefined;
  const input = end ? linkEndingAt(graph, end) : link;
  const { node: from, port } = graph.output(input) ?? {};
  const links = end ? [end] : from ? linksFrom(graph, from, port) : [];
  const { type, ...fields } = values;
  return { id, intents: from ? intentsToPlace(scene, from, links, { id, type, input, ...fields }) : [] };
}

function intentsToPlace(scene: Scene, from: JobNode, links: LinkEnd[], values: JsonObject & { id: string }): Intent[] {
  const { room, spot: position } = roomAfter(scene, from, links);
  const connections = links.map((link): Intent => ({ kind: 'connect', from: values.id, ...link }));
  return [room, { kind: 'add', nodes: [{ values: withoutUndefined(values), position }] }, ...connections];
}

/** A quarantine needs the job's rules in one run. */
function lastQuarantinedRule(graph: Graph): JobNode | undefined {
  const hasQuarantine = graph.nodes.some(({ type }) => type.startsWith('quarantine_'));
  return hasQuarantine ? graph.node(liveRuleRuns(graph.nodes).at(-1)?.at(-1)?.id) : undefined;
}

function secondHandleOf({ values }: PaletteItem): Handle | undefined {
  return entryOf(values.type)
    ?.inputs(values)
    .find(({ handle }) => handle.startsWith('with'))?.handle;
}

/** `from` and the end of another chain. The second is one that feeds nothing yet, and the later of two such. */
function endsToJoin(graph: Graph, from: JobNode): [main: JobNode, side: JobNode] | undefined {
  const isLoose = (node: JobNode): boolean => graph.consumersOf(node).length === 0;
  const others = graph.nodes.filter((node) => node !== from && graph.node(node.id) === node && endsChain(graph, node));
  const other = others.findLast(isLoose) ?? (isLoose(from) ? others.at(-1) : undefined);
  if (!other) return undefined;
  return isLoose(from) && (!isLoose(other) || other.index < from.index) ? [other, from] : [from, other];
}

/** Moves a node that is on the canvas already into a link. */
export function intentsToSplice(scene: Scene, id: string, link: LinkEnd): Intent[] {
  const from = sourceOf(scene.graph, link);
  if (!from) return [];
  const positions = new Map([...scene.positions].filter(([other]) => other !== id));
  const { room, spot } = roomAfter({ ...scene, positions }, from, [link]);
  return [room, { kind: 'move', positions: [[id, spot]] }, { kind: 'splice', id, ...link }];
}

export function freeHandle(node: JobNode): Handle | undefined {
  return inputPortsOf(node).find(({ link, need }) => link === undefined && need !== 'spare')?.handle;
}

/** Pushes what the links lead to, and all beyond it, far enough right for one more node. */
function roomAfter(scene: Scene, from: JobNode, links: readonly LinkEnd[]): { room: Intent; spot: Position } {
  const [fromX, fromY] = positionOf(scene, from);
  const ends = links.map(({ to }) => scene.positions.get(to) ?? [fromX, fromY]);
  const nearest = Math.min(...ends.map(([x]) => x).filter((x) => x > fromX));
  const push = fromX + 2 * COLUMN_PITCH - nearest;
  const pushed = [...scene.positions]
    .filter(([, [x]]) => push > 0 && x >= nearest)
    .map(([id, [x, y]]) => [id, [x + push, y]] as const);
  const row = links.length === 1 && links[0]?.handle === 'input' ? (ends[0]?.[1] ?? fromY) : fromY;
  const spot = freeSpot({ ...scene, positions: new Map([...scene.positions, ...pushed]) }, [fromX + COLUMN_PITCH, row]);
  return { room: { kind: 'move', positions: pushed }, spot };
}

/** Right of the node that `link` leaves. The rows of a named port go on a row of their own. */
export function spotFor(scene: Scene, link: string): Position {
  const output = scene.graph.output(link);
  const [x, y] = output ? positionOf(scene, output.node) : [0, 0];
  return freeSpot(scene, [x + COLUMN_PITCH, output?.port === undefined ? y : y + ROW_PITCH]);
}

const freeSpot = ({ graph, positions }: Scene, wanted: Position): Position =>
  new Occupancy(spotsCovered(graph, positions)).freeSpotFrom(wanted);

const positionOf = ({ positions }: Scene, { id }: JobNode): Position => positions.get(id) ?? [0, 0];

export function linkEndingAt(graph: Graph, { to, handle }: LinkEnd): string | undefined {
  const node = graph.node(to);
  return node && linkAt(node, handle);
}

export const sourceOf = (graph: Graph, end: LinkEnd): JobNode | undefined => graph.from(linkEndingAt(graph, end));

function endsChain(graph: Graph, node: JobNode): boolean {
  return (
    hasOutput(node.type) &&
    graph.edgesFrom(node).every(({ to, source }) => to.type === 'destination' || source.port !== undefined)
  );
}

/** The node that feeds nothing yet, and has this spot just to its right. */
function looseEndBefore(scene: Scene, [x, y]: Position): JobNode | undefined {
  return scene.graph.nodes.findLast((node) => {
    const [left, top] = positionOf(scene, node);
    const isBeside = x > left + NODE_WIDTH / 2 && x < left + 2 * COLUMN_PITCH && Math.abs(y - top) < ROW_PITCH / 2;
    return isBeside && hasOutput(node.type) && scene.graph.consumersOf(node).length === 0;
  });
}

function linksFrom(graph: Graph, from: JobNode, port?: string): LinkEnd[] {
  return graph
    .edgesFrom(from)
    .flatMap(({ to, handle, source }) => (source.port === port ? [{ to: to.id, handle }] : []));
}
