import { openAsTextRequest } from '../../core/protocol/canvas';
import type { Fix, Problem } from '../../core/lint/problem';
import { replaceRequest } from '../../core/protocol/job-canvas';
import { ask } from '../editor/bridge';
import { announce, reveal } from '../editor/store';
import { edit } from './document';
import { useJob } from './store';

/** Selects the problem's node and focuses its field. A fault in the text itself opens the text. */
export function showProblem({ code, node, path, span }: Problem): void {
  if (code === 'syntax') void ask(openAsTextRequest, { offset: span.offset });
  else reveal(node, path);
}

export function applyFix({ title, intents, replacements, goTo }: Fix): void {
  if (replacements) {
    const version = useJob.getState().analysis?.version ?? -1;
    ask(replaceRequest, { version, replacements }).catch((error: Error) => announce(error.message, { visible: true }));
  } else if (edit(...intents)) {
    announce(`Done: ${title}`);
    if (goTo) reveal(goTo.node, goTo.path);
  }
}
