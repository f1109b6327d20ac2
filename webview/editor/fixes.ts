import type { Fix, Problem } from '../../core/diagnostics/framework/problem';
import { openAsTextRequest } from '../../core/protocol/canvas';
import { ignoreInProjectRequest, replaceRequest } from '../../core/protocol/job-canvas';
import { announce, reveal, showRefusal, type Store } from './store';

/** Selects the problem's node and focuses its field. A fault in the text itself opens the text. */
export function showProblem(store: Store, { code, node, path, span }: Problem): void {
  if (code === 'syntax') void store.host.ask(openAsTextRequest, { offset: span.offset });
  else reveal(store, node, path);
}

export function applyFix(store: Store, fix: Fix): void {
  const { title, intents, replacements, goTo, ignores } = fix;
  if (ignores?.scope === 'project') {
    store.host.ask(ignoreInProjectRequest, { code: ignores.code }).then(
      () => announce(store, `Done: ${title}`),
      (error) => showRefusal(store, error),
    );
  } else if (replacements) {
    const version = store.state.lintedVersion;
    store.host.ask(replaceRequest, { version, replacements }).catch((error) => showRefusal(store, error));
  } else if (store.edit(...intents)) {
    announce(store, `Done: ${title}`);
    if (goTo) reveal(store, goTo.node, goTo.path);
  }
}
