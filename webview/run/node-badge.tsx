import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { ShownRun } from '../../core/protocol/run-canvas';
import { counted } from '../../core/run/wording';
import { Icon } from '../controls/icon';
import { useIsEditedSinceRun } from './edited-since';
import { MarkBadge, marksOf } from './mark-badge';
import { previewedNode, usePreviewState } from './preview-store';
import { RULE_LOOKS } from './rule-results';
import { useRun } from './run-store';

interface Mark {
  icon: string;
  className: string;
  text: string;
}

const SKIPPED_ICON = 'debug-step-over';

const working = (text: string): Mark => ({ icon: 'loading', className: 'codicon-modifier-spin', text });
const done = (text: string): Mark => ({ icon: 'check', className: 'severity-pass', text });

/** What the shown run did at a node. It goes once that node, or one that feeds it, has been edited. */
export function NodeBadge({ nodeId }: { nodeId: string }): ReactElement | null {
  const ofRun = useRun(useShallow(({ shown }) => shown && markOf(shown, nodeId)));
  const isCurrent = useIsEditedSinceRun(nodeId) === false;
  const isPreviewing = usePreviewState(
    (state) => state.preview.pending !== undefined && previewedNode(state) === nodeId,
  );
  const mark = isPreviewing ? working('Previewing') : isCurrent ? ofRun : undefined;
  const hasState = usePreviewState((state) => marksOf(state, nodeId).length > 0);
  // A card has room for one badge. The Run panel has the count of a batch, and only the card has the state.
  if (!mark || (hasState && ['check', SKIPPED_ICON].includes(mark.icon))) return <MarkBadge nodeId={nodeId} />;
  return (
    <span className="run-badge">
      <Icon name={mark.icon} className={mark.className} />
      {mark.text}
    </span>
  );
}

function markOf({ record }: ShownRun, nodeId: string): Mark | undefined {
  const isHere = ({ node }: { node: string }): boolean => node === nodeId;
  const state = Object.hasOwn(record.nodes, nodeId) ? record.nodes[nodeId] : undefined;
  const counts = record.written.find(isHere) ?? record.read.find(isHere);
  const rules = record.rules.filter(isHere);
  const broken = rules.filter(({ severity }) => severity !== 'pass');
  const offenders = record.offenders.find(isHere)?.rows ?? 0;
  if (broken.length > 0) {
    const look = RULE_LOOKS[broken.some(({ severity }) => severity === 'fail') ? 'fail' : 'warn'];
    const setAside = record.ports.find((count) => isHere(count) && count.port === 'invalid')?.rows;
    if (setAside && look === RULE_LOOKS.warn) return { ...look, text: `${counted(setAside, 'row')} set aside` };
    // The counts of several rules may be of the same rows.
    const rows = broken.length === 1 && record.failingRows.some(isHere) ? (broken[0]?.failedCount ?? 0) : 0;
    return { ...look, text: rows > 0 ? `${counted(rows, 'row')} failed` : look.word };
  }
  if (record.error?.kind === 'job' && record.error.location?.node === nodeId)
    return { ...RULE_LOOKS.fail, text: 'Failed' };
  if (offenders > 0) return { ...RULE_LOOKS.warn, text: `${counted(offenders, 'row')} did not fit` };
  if (rules.length > 0) return done('Passed');
  if (counts) return done(typeof counts.rows === 'number' ? counted(counts.rows, 'row') : 'Written');
  if (state === 'running' && record.status === 'running') return working('Running');
  if (state === 'skipped') return { icon: SKIPPED_ICON, className: '', text: 'Skipped' };
  return state === 'done' ? done(record.kind === 'check' ? 'Checked' : 'Done') : undefined;
}
