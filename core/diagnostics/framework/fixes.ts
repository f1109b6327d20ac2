import type { Json, JsonPath } from '../../syntax/json';
import type { Fix } from './problem';
import type { Word } from '../../syntax/json-document';
import type { Owner } from './diagnostic';

/** A text in a node or in the file's settings: a value, or with `inKey` the key at `path`. */
export interface TextPlace {
  owner?: Owner;
  path: JsonPath;
  inKey?: boolean;
}

export function setValue(title: string, { owner, path }: TextPlace, value: Json): Fix {
  return { title, intents: [{ kind: 'set', node: owner?.id, path, value }] };
}

export function removeValue(title: string, { owner, path }: TextPlace): Fix {
  return { title, intents: [{ kind: 'remove', node: owner?.id, path }] };
}

export function replaceText(title: string, place: TextPlace, text: string): Fix {
  if (!place.inKey) return setValue(title, place, text);
  return { title, intents: [{ kind: 'renameKey', node: place.owner?.id, path: place.path, to: text }] };
}

export function replaceWord(title: string, place: TextPlace, text: string, word: Word, replacement: string): Fix {
  return replaceText(title, place, text.slice(0, word.start) + replacement + text.slice(word.end));
}

/** One fix for each spelling that the whole text may have been meant to have. */
export function respell(place: TextPlace, spellings: readonly string[]): Fix[] {
  return spellings.map((spelling) => replaceText(`Change to "${spelling}"`, place, spelling));
}

export function removeNode({ id }: Owner): Fix {
  return { title: `Remove "${id}"`, intents: [{ kind: 'delete', ids: [id], heal: true }] };
}
