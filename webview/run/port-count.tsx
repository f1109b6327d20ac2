import type { ReactElement } from 'react';
import { linkTo } from '../../core/model/links';
import { counted } from '../../core/run/wording';
import { useStore } from '../editor/store';
import { useJob } from '../job-state/store';
import { useIsEditedSinceRun } from './edited-since';
import { preview, type PreviewState } from './preview-store';
import { useRun } from './run-store';

/** The gap between two cards has room for six digits. */
const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat('en-US');

/** The rows that left by a port in the shown run. It goes with the node's badge, and a click previews them. */
export function PortCount({ link }: { link: string }): ReactElement | null {
  const store = useStore<PreviewState>();
  const nodeId = useJob(({ graph }) => graph.from(link)?.id ?? link);
  const rows = useRun(
    ({ shown }) =>
      shown?.record.ports.findLast(({ node, port }) => node === nodeId && linkTo(node, port ?? undefined) === link)
        ?.rows,
  );
  const isCurrent = useIsEditedSinceRun(nodeId) === false;
  if (rows === undefined || !isCurrent) return null;
  return (
    <span
      className="port-count nodrag"
      role="img"
      aria-label={`${link}: ${counted(rows, 'row')}`}
      title={`${counted(rows, 'row')} in this run. Click for a preview.`}
      onClick={() => void preview(store, { node: link })}
    >
      {(rows < 1_000_000 ? WHOLE : SHORT).format(rows)}
    </span>
  );
}
