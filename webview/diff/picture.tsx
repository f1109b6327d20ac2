/** Two versions of a job as one graph. */
import { BaseEdge, type Edge, type EdgeProps, type Node, type NodeProps } from '@xyflow/react';
import type { ReactElement, ReactNode } from 'react';
import type { Problem } from '../../core/diagnostics/framework/problem';
import { DIFFERENCE_WORDS, type Difference, type JobDiff } from '../../core/diff/job-diff';
import { cardOf, type Card } from '../../core/layout/cards';
import { layOut } from '../../core/layout/lay-out';
import { NODE_WIDTH } from '../../core/layout/spots';
import { Graph } from '../../core/model/graph';
import { linked, linkTo } from '../../core/model/links';
import { NodeCard, type CardFace } from '../editor/node-card';
import type { Picture } from '../editor/view-flow';
import { CardPorts } from '../job-state/card-ports';
import { flowId, outputId } from '../job-state/elements';
import { faceOf } from '../job-state/face';
import { laneOf, pathOf } from '../job-state/routing';
import './picture.css';

export type DiffNode = Node<
  { face: CardFace; card: Card; difference: Difference; onShowIssues(): void; badge?: ReactNode },
  'diff'
>;
export type DiffLink = Edge<{ lane: number | undefined }, 'diff'>;

export const DIFF_NODE_TYPES = { diff: DiffCard };
export const DIFF_EDGE_TYPES = { diff: DiffPath };

interface Issues {
  problems: readonly Problem[];
  onShowIssues(): void;
}

/** Its first view holds the changes and their neighbours. */
export function pictureOf(
  diff: JobDiff,
  { problems, onShowIssues }: Issues = { problems: [], onShowIssues: () => undefined },
): Picture<DiffNode, DiffLink> {
  // Each card needs the ports of the links that go, too.
  const linksInto = (id: string) =>
    diff.links.filter(({ to }) => to === id).map(({ from, port, handle }) => ({ handle, from: linkTo(from, port) }));
  const graph = new Graph(diff.nodes.map(({ node }, index) => ({ ...node, ...linked(linksInto(node.id)), index })));
  const positions = layOut(graph.nodes);
  const nodes = diff.nodes.map(({ node, difference }): DiffNode => {
    const [x, y] = positions.get(node.id) ?? [0, 0];
    const card = cardOf(graph, graph.node(node.id) ?? node);
    const face = faceOf(
      node,
      problems.filter((problem) => problem.node === node.id),
    );
    return {
      id: flowId(node.id),
      type: 'diff',
      position: { x, y },
      width: NODE_WIDTH,
      height: card.height,
      ariaLabel: `${node.id}, ${difference === 'same' ? 'unchanged' : difference}`,
      data: { face, card, difference, onShowIssues },
    };
  });
  const edges = diff.links.map(({ from, port, to, handle, difference }): DiffLink => {
    const link = linkTo(from, port);
    const [source, target] = [graph.output(link), graph.node(to)];
    return {
      id: `${flowId(to)}:${flowId(handle)}:${difference}`,
      type: 'diff',
      source: flowId(from),
      sourceHandle: outputId(port),
      target: flowId(to),
      targetHandle: flowId(handle),
      className: `link-${difference}`,
      ariaLabel: `${DIFFERENCE_WORDS[difference]} link from ${link} to ${to}`.trim(),
      data: { lane: source && target && laneOf({ graph, positions }, { source, to: target }) },
    };
  });
  const touched = new Set(diff.nodes.filter(({ difference }) => difference !== 'same').map(({ node }) => node.id));
  const near = diff.links.flatMap(({ from, to }) => (touched.has(from) || touched.has(to) ? [from, to] : []));
  return { nodes, edges, focus: touched.size > 0 ? [...touched, ...near].map(flowId) : undefined };
}

export function DifferenceTag({ difference }: { difference: Difference }): ReactElement | undefined {
  if (difference === 'same') return undefined;
  return (
    <span className="difference-tag" data-difference={difference}>
      {DIFFERENCE_WORDS[difference]}
    </span>
  );
}

function DiffCard({ data: { face, card, difference, onShowIssues, badge } }: NodeProps<DiffNode>): ReactElement {
  return (
    <div className="diff-node" data-difference={difference}>
      <NodeCard face={face} onShowIssues={onShowIssues}>
        <CardPorts card={card} isConnectable={false} />
        <DifferenceTag difference={difference} />
        <div className="card-badges">{badge}</div>
      </NodeCard>
    </div>
  );
}

function DiffPath(props: EdgeProps<DiffLink>): ReactElement {
  return <BaseEdge path={pathOf(props, props.data?.lane)} />;
}
