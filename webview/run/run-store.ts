import { fingerprints } from '../../core/analysis/columns/fingerprints';
import type { SeenMark } from '../../core/analysis/sources/seen-marks';
import type { Job } from '../../core/model/job';
import {
  enterParamRequest,
  marksNotice,
  remedyRequest,
  runStateNotice,
  setupNotice,
  showRunPanelNotice,
  startRunRequest,
  toggleRunPanelNotice,
  type RunSetup,
  type RunState,
} from '../../core/protocol/run-canvas';
import type { ParamValues } from '../../core/run/record';
import type { Remedy } from '../../core/run/remedies';
import { outcomeText } from '../../core/run/wording';
import { togglePanel } from '../editor/bottom-panel';
import { announce, openPanel, selectorHook, showRefusal, update, type EditorState, type Store } from '../editor/store';

export interface RunPanelState extends EditorState {
  run: RunState & {
    /** Undefined until the host has sent it. */
    setup: RunSetup | undefined;
    marks: readonly SeenMark[];
  };
}

/** Calls `start` if a run can start now and every parameter fits. */
export type Attempt = (start: () => void) => void;

export const NO_RUN: RunPanelState['run'] = { setup: undefined, marks: [], busy: false, shown: undefined };

export const useRun = selectorHook((state: RunPanelState) => state.run);

export function followRuns(store: Store<RunPanelState>): void {
  store.host.listen(setupNotice, (setup) => update(store, 'run', { setup }));
  store.host.listen(marksNotice, ({ marks }) => update(store, 'run', { marks }));
  store.host.listen(runStateNotice, ({ busy, shown, unfinished }) => {
    if (store.state.run.busy && !busy && shown) announce(store, outcomeText(shown.record));
    update(store, 'run', { busy, shown, unfinished });
  });
  store.host.listen(showRunPanelNotice, () => openPanel(store, 'run'));
  store.host.listen(toggleRunPanelNotice, () => togglePanel(store, 'run'));
}

export function startRun(store: Store<RunPanelState>, { check = false, force = false } = {}): void {
  store.host.ask(startRunRequest, { check, force }).catch((error) => showRefusal(store, error));
}

export function askForRemedy(store: Store<RunPanelState>, remedy: Remedy): void {
  store.host.ask(remedyRequest, remedy).catch((error) => showRefusal(store, error));
}

/** Without a text, the parameter takes its default again. */
export function enterParam(store: Store<RunPanelState>, name: string, text: string | undefined): void {
  const { setup } = store.state.run;
  if (!setup) return;
  const others = Object.entries(setup.entered).filter(([other]) => other !== name);
  const entered = Object.fromEntries(text === undefined ? others : [...others, [name, text]]);
  update(store, 'run', { setup: { ...setup, entered } });
  void store.host.ask(enterParamRequest, { name, text });
}

export function clusterParamsOf(setup: RunSetup | undefined): ParamValues | undefined {
  return setup?.clusters.all.find(({ name }) => name === setup.cluster)?.params;
}

const knownFingerprints = new WeakMap<Job, Map<string, string>>();

/** Every node's badge asks at every edit, so they share one answer. */
export function fingerprintsOf(job: Job): Map<string, string> {
  const known = knownFingerprints.get(job) ?? fingerprints(job);
  knownFingerprints.set(job, known);
  return known;
}
