import type { ReactElement } from 'react';
import type { Feature } from '../editor/feature';
import { Spinner } from './notices';
import { TraceBadge, TraceCount } from './trace-marks';
import { TracePanel } from './trace-panel';
import { followTraces, useTrace, type TraceState } from './trace-store';

export const traceFeature: Feature<TraceState> = {
  follow: followTraces,
  panels: [{ id: 'trace', title: 'Trace', View: TracePanel, Badge: Busy }],
  NodeBadge: TraceBadge,
  LinkBadge: TraceCount,
};

function Busy(): ReactElement | null {
  return useTrace(({ pending }) => pending !== undefined) ? <Spinner /> : null;
}
