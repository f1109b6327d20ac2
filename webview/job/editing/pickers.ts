import { PALETTE, SECTIONS, titleOf } from '../../../core/catalog/catalog';
import { takesInput } from '../../../core/catalog/ports';
import type { PaletteItem } from '../../../core/metamodel/entry';
import { linkAt } from '../../../core/model/links';
import { pick, type Choice } from '../../editor/picker';
import { announce, reveal, type Store } from '../../editor/store';
import { faceOf } from '../../job-state/face';
import { canSplice, type Placement } from '../../job-state/placing';
import type { JobState } from '../../job-state/store';
import { addNode } from './graph-edits';
import { endsAfter, link, nameOfEnd, propose } from './linking';

export function choiceToAdd(store: Store<JobState>, item: PaletteItem, placement?: Placement): Choice {
  const { title, icon, help, key, section } = item;
  const detail = SECTIONS[section];
  return { title, icon, help, detail, keywords: `${key} ${detail}`, run: () => addNode(store, item, placement) };
}

/** Offers only what can take the links that the placement implies. */
export function pickNodeToAdd(store: Store<JobState>, placement?: Placement, at?: { x: number; y: number }): void {
  const fits = ({ values: { type } }: PaletteItem): boolean => {
    if (placement?.kind === 'into') return canSplice(type);
    const isFed = placement?.kind === 'after' || (placement?.kind === 'at' && placement.input !== undefined);
    return !isFed || takesInput(type);
  };
  pick(store, {
    label: 'Add a node',
    choices: PALETTE.filter(fits).map((item) => choiceToAdd(store, item, placement)),
    at,
  });
}

export function pickLinkTarget(store: Store<JobState>, from: string): void {
  const { graph } = store.state;
  const choices = endsAfter(store, from).flatMap((end): Choice[] => {
    const proposal = propose(store, from, end);
    const node = graph.node(end.to);
    if (proposal.refusal || !node || linkAt(node, end.handle) === from) return [];
    const { icon, summary } = faceOf(node);
    const title = titleOf(node.values);
    const help =
      linkAt(node, end.handle) === undefined ? undefined : `Replaces the link from ${linkAt(node, end.handle)}.`;
    return [
      {
        title: nameOfEnd(store, end),
        icon,
        help,
        keywords: title,
        detail: summary || title,
        run: () => link(store, proposal),
      },
    ];
  });
  if (choices.length > 0) pick(store, { label: `Connect ${from} to`, choices });
  else announce(store, `No other node can take a link from "${from}". Add one first.`, { visible: true });
}

export function choicesToGoTo(store: Store<JobState>): Choice[] {
  return store.state.graph.nodes.map((node) => {
    const { icon, title, summary } = faceOf(node);
    return {
      title: `Go to ${node.id}`,
      icon,
      keywords: `${title} ${titleOf(node.values)} ${summary}`,
      detail: summary,
      run: () => reveal(store, node.id),
    };
  });
}
