import type { Intent } from '../model/intent';
import { JobDraft } from './job-draft';
import type { TextEdit } from './pieces';
import { orRefusal, type OrRefusal } from './refusal';
import { routeRules } from './route-rules';

export type EditResult = OrRefusal<{ edits: TextEdit[]; addedIds: string[] }>;

const CHANGES_LINKS: readonly Intent['kind'][] = [
  'add',
  'delete',
  'connect',
  'disconnect',
  'splice',
  'rename',
  'mute',
  'duplicate',
  'routeRules',
];

/**
 * The edits to `text` that carry out all the intents, each on the result of the last, or the reason to make none.
 * An empty file becomes a job called `name`.
 */
export function editsFor(text: string, intents: readonly Intent[], name = 'job'): EditResult {
  return orRefusal(() => {
    const draft = new JobDraft(text, name);
    if (intents.some(({ kind }) => CHANGES_LINKS.includes(kind))) draft.writeImpliedLinks();
    for (const intent of intents) apply(draft, intent);
    return { edits: intents.length > 0 ? draft.json.edits() : [], addedIds: draft.addedIds };
  });
}

function apply(draft: JobDraft, intent: Intent): void {
  switch (intent.kind) {
    case 'add':
      return draft.add(intent.nodes);
    case 'delete':
      return draft.delete(intent.ids, intent.heal);
    case 'connect':
      return draft.connect(intent.from, intent.to, intent.handle);
    case 'disconnect':
      return draft.disconnect(intent.to, intent.handle);
    case 'splice':
      return draft.splice(intent.id, intent.to, intent.handle);
    case 'move':
      return draft.move(intent.positions);
    case 'rename':
      return draft.rename(intent.id, intent.to);
    case 'mute':
      return draft.mute(intent.ids, intent.muted);
    case 'duplicate':
      return draft.duplicate(intent.ids);
    case 'paste':
      return draft.paste(intent.text, intent.at, intent.uri);
    case 'routeRules':
      return routeRules(draft);
    default:
      return draft.change(intent);
  }
}
