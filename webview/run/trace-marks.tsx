/** What the shown trace draws on the canvas. It goes from a node once that, or one that feeds it, is edited. */
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { TraceEffect } from '../../core/trace/reasons';
import { countAt, countText } from '../../core/trace/trace';
import { Icon } from '../controls/icon';
import type { LinkBadgeProps } from '../editor/feature';
import { openPanel, useStore } from '../editor/store';
import { linkEndingAt } from '../job-state/placing';
import { stepsValidAt, useTraceState } from './trace-store';

/** The most telling comes first. A note gets no badge. */
export const EFFECT_LOOKS: Record<TraceEffect, { icon: string; className: string; word?: string }> = {
  lost: { icon: 'question', className: 'severity-warning', word: 'Trail ends' },
  dropped: { icon: 'circle-slash', className: 'severity-error', word: 'Dropped' },
  multiplied: { icon: 'copy', className: 'severity-warning', word: 'Multiplied' },
  reduced: { icon: 'filter', className: 'severity-warning', word: 'Reduced' },
  inferred: { icon: 'question', className: 'severity-info', word: 'Inferred' },
  merged: { icon: 'combine', className: 'severity-info', word: 'Merged' },
  note: { icon: 'info', className: 'severity-info' },
};

const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const DIGIT_WIDTH = 7;
const BEFORE_TARGET = 8;
/** An input's label lies just under its link. */
const ABOVE_LINK = 6;

export function TraceCount({ to, handle, x, y }: LinkBadgeProps): ReactElement | null {
  const count = useTraceState(
    useShallow((state) => {
      const link = state.trace.shown && linkEndingAt(state.graph, { to, handle });
      return link === undefined ? undefined : countAt(stepsValidAt(state, state.graph.from(link)?.id) ?? [], link);
    }),
  );
  if (!count) return null;
  const text =
    count.rows !== null && count.rows > 999
      ? `${count.inferred ? '≈' : ''}${SHORT.format(count.rows)}`
      : countText(count);
  const width = text.length * DIGIT_WIDTH + 12;
  return (
    <g
      className="trace-count"
      data-rows={count.rows ?? 'unknown'}
      transform={`translate(${x - BEFORE_TARGET - width / 2} ${y - ABOVE_LINK})`}
    >
      <title>{`Traced rows: ${count.rows === null ? 'not known' : countText(count)}`}</title>
      <rect x={-width / 2} y={-9} width={width} height={18} rx={9} />
      <text>{text}</text>
    </g>
  );
}

export function TraceBadge({ nodeId }: { nodeId: string }): ReactElement | null {
  const store = useStore();
  const reasons = useTraceState((state) => stepsValidAt(state, nodeId)?.find(({ node }) => node === nodeId)?.reasons);
  const [reason] = Object.keys(EFFECT_LOOKS).flatMap(
    (effect) => reasons?.filter((each) => each.effect === effect) ?? [],
  );
  const look = reason && EFFECT_LOOKS[reason.effect];
  if (!reason || !look?.word) return null;
  return (
    <span
      className="run-badge trace-badge nodrag"
      title={reasons?.map(({ message }) => message).join('\n')}
      onClick={() => openPanel(store, 'trace')}
    >
      <Icon name={look.icon} className={look.className} />
      <span>
        {look.word}: {reason.brief}
      </span>
    </span>
  );
}
