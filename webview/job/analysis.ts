import { analysisChangedNotice, analysisRequest } from '../../core/protocol/job-canvas';
import { ask, listen } from '../editor/bridge';
import { useEditor } from '../editor/store';
import { useJob } from './store';

/** Keeps the problems and columns current, with at most one question to the language server under way. */
export function followAnalysis(): void {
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
        useJob.setState({ analysis });
        useEditor.setState({ problems: analysis.problems, unchecked: undefined });
      } catch (error) {
        useEditor.setState({ problems: [], unchecked: `The job could not be checked: ${(error as Error).message}` });
      }
    }
    asking = false;
  };
  listen(analysisChangedNotice, () => void refresh());
  void refresh();
}
