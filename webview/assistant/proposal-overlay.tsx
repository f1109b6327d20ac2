import { useEffect, useMemo, type ReactElement } from 'react';
import { summaryOf } from '../../core/diff/job-diff';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { DIFF_EDGE_TYPES, DIFF_NODE_TYPES, pictureOf, type DiffLink, type DiffNode } from '../diff/picture';
import { openPanel, useEditor, useStore } from '../editor/store';
import { focusSurface } from '../editor/surface';
import { ViewFlow } from '../editor/view-flow';
import './assistant.css';
import { accept, discard, openProposal, useAssistant, type AssistantState, type Turn } from './store';

export function ProposalOverlay(): ReactElement | undefined {
  const proposal = useAssistant(openProposal);
  return proposal && <Review key={proposal.changes.length} proposal={proposal} />;
}

/** Both jobs in one picture, over the canvas, which stays as it is until the proposal is accepted. */
function Review({ proposal: { diff, problems } }: { proposal: NonNullable<Turn['proposal']> }): ReactElement {
  const store = useStore<AssistantState>();
  const picture = useMemo(
    () => pictureOf(diff, { problems, onShowIssues: () => openPanel(store, 'assistant') }),
    [diff, problems, store],
  );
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
        <span className="proposal-summary">Proposal: {summaryOf(diff) || 'keys in another order'}</span>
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
      <ViewFlow<DiffNode, DiffLink>
        id="proposal"
        label="The job with the proposed changes"
        picture={picture}
        nodeTypes={DIFF_NODE_TYPES}
        edgeTypes={DIFF_EDGE_TYPES}
      />
    </section>
  );
}
