import { getNodePath, type Node } from 'jsonc-parser';
import type { JsonPath } from '../../syntax/json';
import { endOf, spanOfTree } from '../../syntax/locate';
import type { Fix } from './problem';
import type { Report } from './diagnostic';
import type { FieldContext } from './subject';

export interface RepeatedKey extends Pick<Report, 'owner' | 'path' | 'span' | 'inKey'> {
  key: string;
  fixes: Fix[];
}

/** Each key that an object has already. JSON readers keep its last value and drop the others without a word. */
export function* repeatedKeys({ json, listKey, subjects }: FieldContext): Iterable<RepeatedKey> {
  const pending = json.tree ? [json.tree] : [];
  for (let tree = pending.pop(); tree; tree = pending.pop()) {
    const children = tree.children ?? [];
    for (const child of children) if (child.children) pending.push(child);
    if (tree.type !== 'object') continue;
    const seen = new Map<unknown, number>();
    for (let index = 0; index < children.length; index++) {
      const keyTree = children[index]?.children?.[0];
      if (!keyTree) continue;
      const earlier = seen.get(keyTree.value);
      seen.set(keyTree.value, index);
      if (earlier === undefined) continue;
      const key = String(keyTree.value);
      const path: JsonPath = [...getNodePath(tree), key];
      const isInItem = path[0] === listKey && path.length > 2;
      const owner = isInItem
        ? subjects.find(({ owner }) => owner?.index === path[1] && !owner?.includedBy)?.owner
        : undefined;
      if (isInItem && !owner) continue;
      const removing = (title: string, at: number): Fix => removal(title, json.text, children, at);
      const fixes = [removing('Remove the first', earlier), removing('Remove this one', index)];
      yield { owner, path: owner ? path.slice(2) : path, key, inKey: true, span: spanOfTree(keyTree), fixes };
    }
  }
}

/** Takes a property out together with the comma after it or, for the last, the comma before it. Comments stay. */
function removal(title: string, text: string, properties: Node[], index: number): Fix {
  const [previous, own, next] = [index - 1, index, index + 1].map((at) => properties[at]);
  const offset = next || !previous ? (own?.offset ?? 0) : endOf(previous);
  const end = next?.offset ?? (own ? endOf(own) : 0);
  const gap = next ? text.slice(own ? endOf(own) : end, end) : text.slice(offset, own?.offset);
  const withoutComma = gap.replace(/(\/\/.*|\/\*[^]*?\*\/)|,/g, '$1');
  const content = withoutComma.trim() === '' ? '' : next ? withoutComma.trimStart() : withoutComma;
  return { title, intents: [], replacements: [{ offset, length: end - offset, content }] };
}
