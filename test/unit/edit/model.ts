/** What each intent means for a job's value, written without any of the code that edits text. */
import type { Intent } from '../../../core/model/intent';
import { asList, asObject, valueAt, type Json, type JsonObject } from '../../../core/syntax/json';

export const nodesOf = (job: JsonObject): JsonObject[] => asList(job.nodes).map(asObject);

export function expectedAfter(before: JsonObject, intent: Intent): JsonObject {
  const job = JSON.parse(JSON.stringify(before)) as JsonObject;
  const nodes = nodesOf(job);
  const node = (id: Json | undefined): JsonObject => nodes.find((other) => other.id === id) ?? {};
  const relink = (change: (id: string) => Json | undefined, among = nodes): void => {
    for (const values of among) {
      for (const key of ['input', 'with']) if (typeof values[key] === 'string') values[key] = change(values[key]);
    }
  };
  const layout = (): JsonObject => (job.layout ??= {}) as JsonObject;

  switch (intent.kind) {
    case 'add':
      for (const { values, position } of intent.nodes) {
        const under = nodes.findIndex(({ id }) => id === values.input);
        asList(job.nodes).splice(under < 0 ? nodes.length : under + 1, 0, values);
        if (position) layout()[String(values.id)] = [...position];
      }
      break;
    case 'delete': {
      const survivor = (id: Json | undefined): Json | undefined =>
        intent.ids.includes(id as string) ? (intent.heal ? survivor(node(id).input) : undefined) : id;
      const kept = nodes.filter(({ id }) => !intent.ids.includes(String(id)));
      relink(survivor, kept);
      job.nodes = kept;
      for (const id of intent.ids) asObject(job.layout)[id] = undefined;
      break;
    }
    case 'connect':
      node(intent.to)[intent.handle] = intent.from;
      break;
    case 'disconnect':
      node(intent.to)[intent.handle] = undefined;
      break;
    case 'splice': {
      const from = node(intent.to)[intent.handle];
      const { input } = node(intent.id);
      if (from === intent.id) break;
      if (input !== undefined && input !== from) relink((id) => (id === intent.id ? input : id));
      node(intent.id).input = from;
      node(intent.to)[intent.handle] = intent.id;
      break;
    }
    case 'move':
      for (const [id, position] of intent.positions) layout()[id] = [...position];
      break;
    case 'rename':
      relink((id) => (id === intent.id ? intent.to : id));
      node(intent.id).id = intent.to;
      if (job.layout) Object.assign(layout(), { [intent.to]: layout()[intent.id], [intent.id]: undefined });
      break;
    case 'mute':
      for (const id of intent.ids) node(id).muted = intent.muted || undefined;
      break;
    case 'duplicate':
    case 'paste':
      throw new Error('Copies get fresh ids and spots, so they are checked apart.');
    default:
      changeValue(intent.node === undefined ? job : node(intent.node), intent);
  }
  return JSON.parse(JSON.stringify(job)) as JsonObject;
}

function changeValue(root: JsonObject, intent: Extract<Intent, { path: unknown }>): void {
  const parent = valueAt(root, intent.path.slice(0, -1));
  const key = intent.path.at(-1) ?? '';
  const list = asList(parent);
  const object = parent as JsonObject;
  if (intent.kind === 'set') object[key] = intent.value;
  if (intent.kind === 'insert') list.splice(Number(key), 0, intent.value);
  if (intent.kind === 'reorder') list.splice(intent.to, 0, ...list.splice(Number(key), 1));
  if (intent.kind === 'renameKey') Object.assign(object, { [intent.to]: object[key], [key]: undefined });
  if (intent.kind === 'remove' && typeof key === 'number') list.splice(key, 1);
  if (intent.kind === 'remove' && typeof key === 'string') object[key] = undefined;
}
