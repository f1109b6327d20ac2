import { create } from 'zustand';
import { fingerprints } from '../../core/analysis/columns/fingerprints';
import type { Job } from '../../core/model/job';
import {
  enterParamRequest,
  remedyRequest,
  runStateNotice,
  setupNotice,
  startRunRequest,
  type RunSetup,
  type RunState,
} from '../../core/protocol/run-canvas';
import type { ParamValues } from '../../core/run/record';
import type { Remedy } from '../../core/run/remedies';
import { outcomeText } from '../../core/run/wording';
import { ask, listen } from '../editor/bridge';
import { announce } from '../editor/store';

interface RunStore extends RunState {
  /** Undefined until the host has sent it. */
  setup: RunSetup | undefined;
}

export const useRun = create<RunStore>(() => ({ setup: undefined, busy: false, shown: undefined }));

listen(setupNotice, (setup) => useRun.setState({ setup }));
listen(runStateNotice, ({ busy, shown }) => {
  if (useRun.getState().busy && !busy && shown) announce(outcomeText(shown.record));
  useRun.setState({ busy, shown });
});

export function showRefusal(error: Error): void {
  announce(error.message, { visible: true });
}

export function startRun({ check = false, force = false } = {}): void {
  ask(startRunRequest, { check, force }).catch(showRefusal);
}

export function askForRemedy(remedy: Remedy): void {
  ask(remedyRequest, remedy).catch(showRefusal);
}

/** Without a text, the parameter takes its default again. */
export function enterParam(name: string, text: string | undefined): void {
  const { setup } = useRun.getState();
  if (!setup) return;
  const others = Object.entries(setup.entered).filter(([other]) => other !== name);
  const entered = Object.fromEntries(text === undefined ? others : [...others, [name, text]]);
  useRun.setState({ setup: { ...setup, entered } });
  void ask(enterParamRequest, { name, text });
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
