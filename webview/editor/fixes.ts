import type { Intent } from '../../core/model/intent';
import { openAsTextRequest } from '../../core/protocol/canvas';
import type { Fix, Problem } from '../../core/diagnostics/framework/problem';
import { replaceRequest } from '../../core/protocol/job-canvas';
import { ask } from './bridge';
import { announce, reveal, useEditor } from './store';

/** Selects the problem's node and focuses its field. A fault in the text itself opens the text. */
export function showProblem({ code, node, path, span }: Problem): void {
  if (code === 'syntax') void ask(openAsTextRequest, { offset: span.offset });
  else reveal(node, path);
}

export function carryOut(fix: Fix, edit: (...intents: Intent[]) => boolean): void {
  const { title, intents, replacements, goTo } = fix;
  if (replacements) {
    const version = useEditor.getState().lintedVersion;
    ask(replaceRequest, { version, replacements }).catch((error: Error) => announce(error.message, { visible: true }));
  } else if (edit(...intents)) {
    announce(`Done: ${title}`);
    if (goTo) reveal(goTo.node, goTo.path);
  }
}
