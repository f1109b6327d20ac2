/** The messages of the Run and Preview panels. The extension host keeps a job's run; the page keeps its preview. */
import * as z from 'zod';
import type { SeenMark } from '../analysis/sources/seen-marks';
import { MAX_PREVIEW_ROWS, type PreviewOutcome } from '../run/preview';
import type { RunRecord } from '../run/record';
import { remedy } from '../run/remedies';
import { canvasNotice, canvasRequest, noParams } from './canvas';
import type { ClusterList } from './run';

/** What a run or a preview would start with. */
export interface RunSetup {
  trusted: boolean;
  clusters: ClusterList;
  cluster: string;
  /** What the user has entered, by parameter. The others take their defaults. */
  entered: Record<string, string>;
  /** Those that fill a secret, perhaps in another file. */
  secretParams: string[];
  previewRows: number;
}

export interface ShownRun {
  /** Its id is empty until it has ended. */
  record: RunRecord;
  /** What it is doing, while it runs. */
  activity: string;
  /** The log's last lines. */
  log: string[];
}

export interface RunState {
  /** This job is running from this window, whichever run is shown. */
  busy: boolean;
  shown?: ShownRun;
  /** The run that Retry would finish, or a job's last run if it was cut off. */
  unfinished?: Pick<RunRecord, 'id' | 'status' | 'startedAt'>;
}

export const SHOWN_LOG_LINES = 300;

export const setupNotice = canvasNotice<RunSetup>('run/setup');
/** What scripts have last reported of the job's incremental sources, on every cluster. */
export const marksNotice = canvasNotice<{ marks: SeenMark[] }>('run/marks');
export const runStateNotice = canvasNotice<RunState>('run/state');
/** Leaves the focus alone: on the Run button, a stray Enter would run the job again. */
export const showRunPanelNotice = canvasNotice<object>('run/showPanel');
export const toggleRunPanelNotice = canvasNotice<object>('run/togglePanel');

export const startRunRequest = canvasRequest()('run/start', z.object({ check: z.boolean(), force: z.boolean() }));
export const cancelRunRequest = canvasRequest()('run/cancel', noParams);
/** Puts the shown run away. One that is still running shows again. */
export const dismissRunRequest = canvasRequest()('run/dismiss', noParams);
export const chooseClusterRequest = canvasRequest()('run/chooseCluster', z.object({ name: z.string() }));
export const remedyRequest = canvasRequest()('run/remedy', remedy);
export const openRequest = canvasRequest()('run/open', z.object({ what: z.enum(['log', 'sparkUi', 'history']) }));
export const copyRequest = canvasRequest()('run/copy', z.object({ text: z.string() }));

/** Without a text, the parameter takes its default again. */
export const enterParamRequest = canvasRequest()(
  'run/enterParam',
  z.object({ name: z.string(), text: z.string().optional() }),
);

export interface PreviewAnswer {
  outcome: PreviewOutcome;
  /** What it was made from. Absent where it never began. */
  basis?: { fingerprint: string; cluster: string; paramTexts: Record<string, string>; endedAt: string };
}

/** It cancels the same editor's earlier preview. */
export const previewRequest = canvasRequest<PreviewAnswer>()(
  'preview/start',
  z.object({
    node: z.string(),
    limit: z.int().min(1).max(MAX_PREVIEW_ROWS),
    sample: z.boolean(),
    whole: z.boolean(),
    force: z.boolean(),
  }),
);

export const cancelPreviewRequest = canvasRequest()('preview/cancel', noParams);
export const makeTestRequest = canvasRequest()('preview/makeTest', z.object({ node: z.string() }));
export const dataFingerprintRequest = canvasRequest<string>()(
  'jobgraph/dataFingerprint',
  z.object({ node: z.string() }),
);
export const previewActivityNotice = canvasNotice<{ activity: string }>('preview/activity');

/** Asks the page to preview a node: by default, the selected one. */
export const previewNodeNotice = canvasNotice<{ node?: string }>('preview/node');
