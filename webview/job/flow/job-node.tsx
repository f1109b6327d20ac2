import { useUpdateNodeInternals, type NodeProps } from '@xyflow/react';
import { memo, useEffect, useRef, type ReactElement } from 'react';
import type { JobNode } from '../../../core/model/job';
import { Icon } from '../../controls/icon';
import { showProblem } from '../../editor/fixes';
import { NodeCard } from '../../editor/node-card';
import { worstFirst } from '../../editor/severity';
import { openPanel, scrollDone, useStore, type Store } from '../../editor/store';
import { CardPorts } from '../../job-state/card-ports';
import { flowId, type FlowNode } from '../../job-state/elements';
import { useJob, useLinking, type JobState } from '../../job-state/store';
import { scrollTo } from '../../job-state/viewport';
import { FEATURES } from '../editing/features';
import { copiesRows, routeRules } from '../editing/route-rules';

/** Where it is drawn is no concern of a card's, so a drag does not redraw it. */
export const JobNodeView = memo(
  JobNodeCard,
  (last, next) => last.data === next.data && last.isConnectable === next.isConnectable,
);

function JobNodeCard({ id, data: { node, face, card }, isConnectable }: NodeProps<FlowNode>): ReactElement {
  const store = useStore<JobState>();
  const proposal = useLinking((state) => (state.proposal?.over === node.id ? state.proposal : undefined));
  const link = useJob(({ graph, linking: { start = proposal?.from } }) =>
    graph.from(start)?.id === node.id ? start : undefined,
  );
  const handle = proposal?.to === node.id && !proposal.refusal ? proposal.handle : undefined;
  const ports = [
    ...card.inputs.map((input) => input.handle + input.y),
    ...card.outputs.map(({ port, y }) => `${port}${y}`),
  ];
  useHandlesMeasured(id, ports.join());
  useScrollRequest(id);

  return (
    <NodeCard face={face} onShowIssues={() => showIssuesOf(store, node.id)}>
      <CardPorts card={card} isConnectable={isConnectable} aimed={{ handle, link }} Badge={PortBadges} />
      <div className="card-badges">
        {FEATURES.map(({ NodeBadge }, index) => NodeBadge && <NodeBadge key={index} nodeId={node.id} />)}
        {isConnectable && card.outputs.length === 0 && <RouteOffer node={node} />}
      </div>
      {proposal && <div className={proposal.refusal ? 'link-ring refused' : 'link-ring'} />}
    </NodeCard>
  );
}

function PortBadges({ link }: { link: string }): ReactElement {
  return <>{FEATURES.map(({ PortBadge }, index) => PortBadge && <PortBadge key={index} link={link} />)}</>;
}

/** Tab goes from node to node, so the keyboard finds this in the node's menu. */
function RouteOffer({ node }: { node: JobNode }): ReactElement | undefined {
  const store = useStore<JobState>();
  if (!useJob((state) => copiesRows(state, node))) return undefined;
  return (
    <button
      type="button"
      className="card-offer nodrag"
      tabIndex={-1}
      title="A quarantine only copies rows. Turn the rules into a check, so that invalid rows go no further."
      onClick={(event) => {
        event.stopPropagation();
        routeRules(store);
      }}
    >
      <Icon name="git-branch" />
      Route with a Check
    </button>
  );
}

/** The card answers, since only it knows when React Flow has drawn it. */
function useScrollRequest(id: string): void {
  const store = useStore<JobState>();
  const request = useJob(({ flow, scrollRequest }) =>
    flow && scrollRequest && flowId(scrollRequest.node) === id ? scrollRequest : undefined,
  );
  useEffect(() => {
    if (!request) return;
    scrollDone(store);
    scrollTo(store, request.node, request);
    if (request.focus)
      document.querySelector<HTMLElement>(`.surface [data-id="${id}"]`)?.focus({ preventScroll: true });
  }, [store, id, request]);
}

/** React Flow measures a node's handles again only when its size changes. */
function useHandlesMeasured(id: string, handles: string): void {
  const measure = useUpdateNodeInternals();
  const measured = useRef(handles);
  useEffect(() => {
    if (measured.current !== handles) measure(id);
    measured.current = handles;
  }, [id, handles, measure]);
}

function showIssuesOf(store: Store<JobState>, id: string): void {
  const [worst] = worstFirst(store.state.problems.filter(({ node }) => node === id));
  openPanel(store, 'issues');
  if (worst) showProblem(store, worst);
}
