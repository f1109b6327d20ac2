import {
  Background,
  BaseEdge,
  ReactFlow,
  ReactFlowProvider,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from '@xyflow/react';
import { useEffect, useMemo, type ReactElement } from 'react';
import { DIFFERENCE_WORDS, summaryOf, type Difference, type JobDiff } from '../../core/diff/job-diff';
import type { Problem } from '../../core/diagnostics/framework/problem';
import { cardOf, type Card } from '../../core/layout/cards';
import { layOut } from '../../core/layout/lay-out';
import { NODE_WIDTH } from '../../core/layout/spots';
import { Graph } from '../../core/model/graph';
import { linked, linkTo } from '../../core/model/links';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { NodeCard, type CardFace } from '../editor/node-card';
import { openPanel, useEditor, useStore } from '../editor/store';
import { focusSurface } from '../editor/surface';
import { CardPorts } from '../job-state/card-ports';
import { flowId, outputId } from '../job-state/elements';
import { faceOf } from '../job-state/face';
import { laneOf, pathOf } from '../job-state/routing';
import './assistant.css';
import { accept, discard, openProposal, useAssistant, type AssistantState, type Turn } from './store';

type DiffNode = Node<{ face: CardFace; card: Card; difference: Difference }, 'diff'>;
type DiffLink = Edge<{ lane: number | undefined }, 'diff'>;

const NODE_TYPES = { diff: DiffCard };
const EDGE_TYPES = { diff: DiffPath };

export function ProposalOverlay(): ReactElement | undefined {
  const proposal = useAssistant(openProposal);
  return proposal && <Review key={proposal.changes.length} proposal={proposal} />;
}

/** Both jobs in one picture, over the canvas, which stays as it is until the proposal is accepted. */
function Review({ proposal: { diff, problems } }: { proposal: NonNullable<Turn['proposal']> }): ReactElement {
  const store = useStore<AssistantState>();
  const { nodes, edges, focus } = useMemo(() => pictureOf(diff, problems), [diff, problems]);
  const isBusy = useAssistant(({ underWay }) => underWay !== undefined);
  const readOnly = useEditor((state) => state.readOnly);
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  useEffect(() => {
    const surface = document.querySelector('main.surface');
    surface?.toggleAttribute('inert', true);
    return () => {
      surface?.removeAttribute('inert');
      if (document.activeElement === document.body) focusSurface(store);
    };
  }, [store]);
  return (
    <section className="proposal" aria-label="Proposal">
      <header>
        <Icon name="sparkle" />
        <span className="proposal-summary">Proposal: {summaryOf(diff)}</span>
        {errors > 0 && (
          <Button look="link" icon="error" onClick={() => openPanel(store, 'assistant')}>
            {errors === 1 ? '1 error remains' : `${errors} errors remain`}
          </Button>
        )}
        <span className="assistant-gap" />
        <Button onClick={() => discard(store)} disabled={isBusy}>
          Discard
        </Button>
        <Button look="primary" icon="check" onClick={() => accept(store)} disabled={isBusy || readOnly}>
          Accept
        </Button>
      </header>
      <ReactFlowProvider>
        <ReactFlow<DiffNode, DiffLink>
          id="proposal"
          aria-label="The job with the proposed changes"
          defaultNodes={nodes}
          defaultEdges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          panOnScroll
          minZoom={0.1}
          fitView
          fitViewOptions={{ nodes: focus, maxZoom: 1, padding: '32px' }}
        >
          <Background id="proposal" gap={20} size={1.5} />
        </ReactFlow>
      </ReactFlowProvider>
    </section>
  );
}

/** `focus` is what the first view must hold: the changes and their neighbours. */
function pictureOf(
  diff: JobDiff,
  problems: readonly Problem[],
): { nodes: DiffNode[]; edges: DiffLink[]; focus: { id: string }[] | undefined } {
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
      data: { face, card, difference },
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
  return {
    nodes,
    edges,
    focus: touched.size > 0 ? [...touched, ...near].map((id) => ({ id: flowId(id) })) : undefined,
  };
}

function DiffCard({ data: { face, card, difference } }: NodeProps<DiffNode>): ReactElement {
  const store = useStore<AssistantState>();
  return (
    <div className="proposal-node" data-difference={difference}>
      <NodeCard face={face} onShowIssues={() => openPanel(store, 'assistant')}>
        <CardPorts card={card} isConnectable={false} />
        {difference !== 'same' && (
          <span className="difference-tag" data-difference={difference}>
            {DIFFERENCE_WORDS[difference]}
          </span>
        )}
      </NodeCard>
    </div>
  );
}

function DiffPath(props: EdgeProps<DiffLink>): ReactElement {
  return <BaseEdge path={pathOf(props, props.data?.lane)} />;
}
