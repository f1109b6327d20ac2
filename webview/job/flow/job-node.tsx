import { Handle, Position as Side, useUpdateNodeInternals, type NodeProps } from '@xyflow/react';
import { memo, useEffect, useRef, type ReactElement } from 'react';
import { hasOutput, inputPortsOf } from '../../../core/catalog/ports';
import { showProblem } from '../../editor/fixes';
import { NodeCard } from '../../editor/node-card';
import { worstFirst } from '../../editor/severity';
import { openPanel, scrollDone, useStore, type Store } from '../../editor/store';
import { flowId, type FlowNode } from '../../job-state/elements';
import { useJob, useLinking, type JobState } from '../../job-state/store';
import { scrollTo } from '../../job-state/viewport';
import { FEATURES } from '../editing/features';

/** Where it is drawn is no concern of a card's, so a drag does not redraw it. */
export const JobNodeView = memo(
  JobNodeCard,
  (last, next) => last.data === next.data && last.isConnectable === next.isConnectable,
);

function JobNodeCard({ id, data: { node, face }, isConnectable }: NodeProps<FlowNode>): ReactElement {
  const store = useStore<JobState>();
  const proposal = useLinking((state) => (state.proposal?.over === node.id ? state.proposal : undefined));
  // A link that the file has is drawn even where the node's type takes none, so that it can be seen and removed.
  const feeds = useJob(
    ({ graph }) => hasOutput(node.type) || graph.consumersOf(graph.node(node.id) ?? node).length > 0,
  );
  const inputs = inputPortsOf(node);
  useHandlesMeasured(id, `${inputs.map(({ handle }) => handle).join()} ${feeds}`);
  useScrollRequest(id);

  return (
    <NodeCard face={face} onShowIssues={() => showIssuesOf(store, node.id)}>
      {inputs.map(({ handle, label }, index) => (
        <Handle
          key={handle}
          id={handle}
          type="target"
          position={handle === 'input' ? Side.Left : Side.Bottom}
          isConnectable={isConnectable}
          className={handle === 'input' ? 'port port-input' : 'port port-with'}
          style={index > 1 ? { left: `${(100 * (index - 1)) / (inputs.length - 1) + 10}%` } : undefined}
          data-aimed={proposal?.to === node.id && proposal.handle === handle && !proposal.refusal}
        >
          {inputs.length > 1 && <span className="port-label">{label}</span>}
        </Handle>
      ))}
      {feeds && <Handle type="source" position={Side.Right} isConnectable={isConnectable} className="port" />}
      <div className="card-badges">
        {FEATURES.map(({ NodeBadge }, index) => NodeBadge && <NodeBadge key={index} nodeId={node.id} />)}
      </div>
      {proposal && <div className={proposal.refusal ? 'link-ring refused' : 'link-ring'} />}
    </NodeCard>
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
