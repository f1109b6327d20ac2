import type { Unfinished } from './failure';

/** A warm session. A cluster that has none is not listed. */
export interface SessionInfo {
  cluster: string;
  state: 'starting' | 'idle' | 'busy';
  sparkVersion: string | null;
  sparkUi: string | null;
  /** Of the Python process that keeps it. */
  pid: number | null;
}

/** What `doctor` found of one prerequisite. `detail` names the remedy where it is not `ok`. */
export interface DoctorFinding {
  name: string;
  ok: boolean;
  detail: string;
}

/** The outcome of a piece of work that gives nothing else, such as the set-up or the test of a cluster. */
export type Outcome = { status: 'succeeded'; message: string } | Unfinished;
