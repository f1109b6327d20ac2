import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { currentMarks, type SeenMark } from '../../core/analysis/sources/seen-marks';
import { loadedAtText, markText, type Mark } from '../../core/run/load-state';
import { SHOW_STATE } from '../../core/run/remedies';
import { Icon } from '../controls/icon';
import { useStore } from '../editor/store';
import { usePreviewState, type PreviewState } from './preview-store';
import { askForRemedy } from './run-store';

export function marksOf({ run, document }: PreviewState, source: string): SeenMark[] {
  const own = run.marks.filter(({ mark }) => mark.node === source);
  return currentMarks(own, document.job, run.setup?.cluster);
}

/** A time fills the badge, so its column's name is left to the tooltip. */
function shortText({ by, text }: Mark): string {
  return (by === 'column' ? text?.replace(/^.* (?=\d{4}-\d\d-\d\d )/, '') : text) ?? 'No state';
}

/** How much of an incremental source has been loaded on the chosen cluster, as a script last told it. */
export function MarkBadge({ nodeId }: { nodeId: string }): ReactElement | null {
  const store = useStore<PreviewState>();
  const seen = usePreviewState(useShallow((state) => marksOf(state, nodeId)));
  const marks = seen.map(({ mark }) => mark);
  const [first] = marks;
  if (!first) return null;
  const isDoubtful = marks.some((mark) => mark.isDoubtful);
  const isLevel = marks.every(({ text }) => text === first.text);
  const lines = marks.map((mark) =>
    [`${mark.destination}: ${markText(mark)}`, loadedAtText(mark), mark.path].filter(Boolean).join(' · '),
  );
  return (
    <button
      type="button"
      className="run-badge mark-badge nodrag"
      tabIndex={-1}
      title={[`Loaded on ${seen[0]?.cluster}, as last seen here`, ...lines].join('\n')}
      onClick={(event) => {
        event.stopPropagation();
        askForRemedy(store, SHOW_STATE);
      }}
    >
      <Icon name={isDoubtful ? 'warning' : 'bookmark'} className={isDoubtful ? 'severity-warning' : ''} />
      <span>{isDoubtful ? 'Batch in doubt' : isLevel ? shortText(first) : 'A destination lags'}</span>
    </button>
  );
}
