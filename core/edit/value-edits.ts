import type { JsonPath } from '../syntax/json';
import type { ValueIntent } from '../model/intent';
import type { JsonDraft } from './json-draft';

/** `base` is the path of whatever the intent's own path starts at. */
export function applyValueIntent(draft: JsonDraft, base: JsonPath, intent: ValueIntent): void {
  const path = [...base, ...intent.path];
  switch (intent.kind) {
    case 'set':
      return draft.set(path, intent.value, intent.after);
    case 'remove':
      return draft.remove(path);
    case 'insert':
      return draft.insert(path, intent.value);
    case 'reorder':
      return draft.reorder(path, intent.to);
    case 'renameKey':
      return draft.renameKey(path, intent.to);
  }
}
