import { analysisChangedNotice, analysisRequest } from '../../core/protocol/job-canvas';
import type { JobAnalysis } from '../../core/protocol/language';
import type { Store } from './store';

/** Keeps the problems and columns current, with at most one question to the language server under way. */
export function followAnalysis(store: Store, onAnalysis: (analysis: JobAnalysis) => void): void {
  let asking = false;
  let outdated = false;
  const refresh = async (): Promise<void> => {
    outdated = true;
    if (asking) return;
    asking = true;
    while (outdated) {
      outdated = false;
      try {
        const analysis = await store.host.ask(analysisRequest, {});
        onAnalysis(analysis);
        store.set({ problems: analysis.problems, lintedVersion: analysis.version, lintFailure: undefined });
      } catch (error) {
        store.set({ problems: [], lintFailure: `The file could not be checked: ${(error as Error).message}` });
      }
    }
    asking = false;
  };
  store.host.listen(analysisChangedNotice, () => void refresh());
  void refresh();
}
