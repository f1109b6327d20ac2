/** What incremental sources have loaded, as the command line and the editor show and change it. */
import type { Unfinished } from './failure';
import type { EventOf } from './result';

export type Mark = EventOf<'mark'>;

/** An incremental source, and one destination that it feeds. In a pipeline it has its `step` and `layer`. */
export interface Load {
  step?: string;
  layer?: string;
  source: string;
  by: Mark['by'];
  destination: string;
  path: string;
  mode: string;
}

/** At most one of `set`, `clear` and `resolve`. Without `source` it applies to every incremental source. */
export interface StateEdit {
  /** A mark, a version, Kafka's offsets as JSON, `now` or `start`. */
  set?: string;
  clear?: true;
  /** Whether a doubtful batch reached its destination. */
  resolve?: 'written' | 'unwritten';
  source?: string;
}

/** In a pipeline, each mark has its `step`. */
export type StepMark = Mark & { step?: string };

export type StateOutcome = { status: 'succeeded'; marks: StepMark[] } | Unfinished;

/** Such as `12 files`. */
export function markText({ text, isDoubtful }: Mark): string {
  return `${text ?? 'no state'}${isDoubtful ? ', and a batch in doubt' : ''}`;
}

/** In local time. Sweden's way to write it is ISO's. */
export const loadedAtText = ({ loadedAt }: Mark): string => (loadedAt ? new Date(loadedAt).toLocaleString('sv') : '');
