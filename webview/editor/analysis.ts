import { analysisChangedNotice, analysisRequest } from '../../core/protocol/job-canvas';
import type { JobAnalysis } from '../../core/protocol/language';
import { ask, listen } from './bridge';
import { useEditor } from './store';

/** Keeps the problems and columns current, with at most one question to the language server under way. */
export function followAnalysis(onAnalysis: (analysis: JobAnalysis) => void): void {
  let asking = false;
  let outdated = false;
  const refresh = async (): Promise<void> => {
    outdated = true;
    if (asking) return;
    asking = true;
    while (outdated) {
      outdated = false;
      try {
        const analysis = await ask(analysisRequest, {});
        onAnalysis(analysis);
        useEditor.setState({ problems: analysis.problems, lintedVersion: analysis.version, lintFailure: undefined });
      } catch (error) {
        useEditor.setState({ problems: [], lintFailure: `The file could not be checked: ${(error as Error).message}` });
      }
    }
    asking = false;
  };
  listen(analysisChangedNotice, () => void refresh());
  void refresh();
}
