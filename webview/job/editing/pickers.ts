import { PALETTE, SECTIONS } from '../../../core/catalog/catalog';
import type { PaletteItem } from '../../../core/metamodel/entry';
import { pick, type Choice } from '../../editor/picker';
import { announce, reveal } from '../../editor/store';
import { faceOf } from '../../job-state/face';
import { endsAfter, link, nameOfEnd, propose } from './linking';
import { addNode } from './graph-edits';
import { canSplice, inputCount, type Placement } from '../../job-state/placing';
import { useJob } from '../../job-state/store';

export function choiceToAdd(item: PaletteItem, placement?: Placement): Choice {
  const { title, icon, help, key, section } = item;
  const detail = SECTIONS[section];
  return { title, icon, help, detail, keywords: `${key} ${detail}`, run: () => addNode(item, placement) };
}

/** Offers only what can take the links that the placement implies. */
export function pickNodeToAdd(placement?: Placement, at?: { x: number; y: number }): void {
  const fits = ({ values: { type } }: PaletteItem): boolean => {
    if (placement?.kind === 'into') return canSplice(type);
    const isFed = placement?.kind === 'after' || (placement?.kind === 'at' && placement.input !== undefined);
    return !isFed || inputCount(type) > 0;
  };
  pick({ label: 'Add a node', choices: PALETTE.filter(fits).map((item) => choiceToAdd(item, placement)), at });
}

export function pickLinkTarget(from: string): void {
  const { graph } = useJob.getState();
  const choices = endsAfter(from).flatMap((end): Choice[] => {
    const proposal = propose(from, end);
    const node = graph.node(end.to);
    if (proposal.refusal || !node || node[end.handle] === from) return [];
    const { icon, title, summary } = faceOf(node);
    const help = node[end.handle] === undefined ? undefined : `Replaces the link from ${node[end.handle]}.`;
    return [
      { title: nameOfEnd(end), icon, help, keywords: title, detail: summary || title, run: () => link(proposal) },
    ];
  });
  if (choices.length > 0) pick({ label: `Connect ${from} to`, choices });
  else announce(`No other node can take a link from "${from}". Add one first.`, { visible: true });
}

export function choicesToGoTo(): Choice[] {
  return useJob.getState().graph.nodes.map((node) => {
    const { icon, title, summary } = faceOf(node);
    return {
      title: `Go to ${node.id}`,
      icon,
      keywords: `${title} ${summary}`,
      detail: summary,
      run: () => reveal(node.id),
    };
  });
}
