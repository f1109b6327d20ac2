/** The shape of a node's card: how tall it is, and where its ports are. */
import { inputPortsOf, outputPortsOf, type InputPort, type OutputPort } from '../catalog/ports';
import type { Graph } from '../model/graph';
import type { JobNode, Position } from '../model/job';
import { NODE_HEIGHT } from './spots';

export const PORT_PITCH = 20;
const FIRST_ROW = 66;

export interface PortPlace {
  /** The first port of a side is level with every other card's. A spare one is on the lower edge, and takes no room. */
  place: 'first' | 'row' | 'edge';
  /** From the top of the card. */
  y: number;
}

export interface Card {
  height: number;
  inputs: (InputPort & PortPlace)[];
  outputs: (OutputPort & PortPlace)[];
}

const knownCards = new WeakMap<Graph, Map<JobNode, Card>>();

/** Each frame of a drag asks for every card, so they are kept with the graph. */
export function cardOf(graph: Graph, node: JobNode): Card {
  const known = knownCards.get(graph) ?? new Map<JobNode, Card>();
  const card = known.get(node) ?? newCard(graph, node);
  knownCards.set(graph, known.set(node, card));
  return card;
}

export function heightOf(graph: Graph, id: string): number {
  const node = graph.node(id);
  return node ? cardOf(graph, node).height : NODE_HEIGHT;
}

/** Where boxes of the usual height would cover what these cards do. */
export function spotsCovered(graph: Graph, positions: Iterable<readonly [string, Position]>): Position[] {
  return [...positions].flatMap(([id, [x, y]]) => {
    const height = heightOf(graph, id);
    const tops = Array.from({ length: Math.ceil(height / NODE_HEIGHT) }, (_, index) => index * NODE_HEIGHT);
    return tops.map((top): Position => [x, y + Math.min(top, height - NODE_HEIGHT)]);
  });
}

function newCard(graph: Graph, node: JobNode): Card {
  const [inputs, outputs] = [inputPortsOf(node), outputPortsOf(node, graph)];
  const isLinked = ({ port }: OutputPort): boolean => graph.edgesFrom(node).some(({ source }) => source.port === port);
  const sideInputs = inputs.filter(({ need }) => need !== 'spare');
  const sideOutputs = outputs.filter((output) => !output.spare || isLinked(output));
  const height = NODE_HEIGHT + PORT_PITCH * (Math.max(1, sideInputs.length, sideOutputs.length) - 1);
  const placeAt = (index: number): PortPlace => {
    if (index < 0) return { place: 'edge', y: height };
    if (index === 0) return { place: 'first', y: NODE_HEIGHT / 2 };
    return { place: 'row', y: FIRST_ROW + (index - 1) * PORT_PITCH };
  };
  return {
    height,
    inputs: inputs.map((input) => ({ ...input, ...placeAt(sideInputs.indexOf(input)) })),
    outputs: outputs.map((output) => ({ ...output, ...placeAt(sideOutputs.indexOf(output)) })),
  };
}
