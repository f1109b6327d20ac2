import type { ReactElement } from 'react';
import { Icon } from '../controls/icon';
import type { Feature } from '../editor/feature';
import { Spinner } from '../run/notices';
import { AssistantPanel } from './assistant-panel';
import { ProposalOverlay } from './proposal-overlay';
import { followAssistant, openProposal, useAssistant, type AssistantState } from './store';

export const assistantFeature: Feature<AssistantState> = {
  follow: followAssistant,
  panels: [{ id: 'assistant', title: 'Assistant', View: AssistantPanel, Badge: AssistantBadge }],
  Overlay: ProposalOverlay,
};

function AssistantBadge(): ReactElement | undefined {
  const isBusy = useAssistant(({ underWay }) => underWay !== undefined);
  const proposal = useAssistant(openProposal);
  return isBusy ? <Spinner /> : proposal && <Icon name="diff" />;
}
