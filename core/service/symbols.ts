import type { Node } from 'jsonc-parser';
import { shapedValues, type ShapedValue } from '../metamodel/walk';
import { idRefusal } from '../model/ids';
import { asObject } from '../syntax/json';
import { treeAt, type Span } from '../syntax/json-document';
import { findPlaceholders, placeholderNameRefusal } from '../syntax/placeholders';
import { endOf, locate, spanOfWord } from '../syntax/locate';
import { isFilled } from '../analysis/placeholder-places';
import type { Occurrences } from './features';
import type { FileModel, Item } from './file-model';
import { linkTo, splitLink } from '../model/links';

/** One place where an item's id, a parameter or a variable is named. */
export interface Mention {
  kind: 'item' | 'param' | 'variable';
  name: string;
  /** What follows the id in a link. */
  port?: string;
  declares: boolean;
  /** The item that it is written in. */
  owner: Item | undefined;
  /** The name alone. A mention in an included file has none, but is `shownAt` the path of that file. */
  span?: Span;
  shownAt?: Span;
}

type Named = Pick<Mention, 'kind' | 'name' | 'port' | 'declares'> & { start: number };

/** Muted nodes count, so that a rename leaves them right. */
export function mentionsIn(model: FileModel): Mention[] {
  const { json, listKey, items } = model;
  const find = treeFinder();
  const ids = new Set(items.flatMap(({ id, includedBy }) => (includedBy ? [] : [id])));
  const settings = { ...asObject(json.value), [listKey]: undefined, layout: undefined };
  const mentions = [undefined, ...items].flatMap((owner) => {
    const root = owner ? treeAt(json.tree, [listKey, owner.index]) : json.tree;
    const shaped = owner
      ? shapedValues(model.fieldsOf(owner.values), owner.values)
      : shapedValues(model.fileFields, settings);
    return shaped.flatMap((text) =>
      namesIn(text, ids).flatMap(({ start, ...named }): Mention[] => {
        if (owner?.includedBy) {
          // An include's condition is copied onto its transforms, but is written in the job.
          const isCopy =
            text.path[0] === 'skip_if_false' &&
            items.find(({ id }) => id === owner.includedBy)?.values.skip_if_false === text.value;
          return named.kind === 'item' || isCopy
            ? []
            : [{ ...named, owner, shownAt: locate(json, [listKey, owner.index, 'path']) }];
        }
        const tree = find(root, text);
        return tree
          ? [{ ...named, owner, span: spanOfWord(json.text, tree, { start, end: start + named.name.length }) }]
          : [];
      }),
    );
  });
  const placed = (treeAt(json.tree, ['layout'])?.children ?? []).flatMap(
    ({ type, children: [key] = [] }): Mention[] => {
      if (type !== 'property' || !key) return [];
      const name = String(key.value);
      return [
        {
          kind: 'item',
          name,
          declares: false,
          owner: undefined,
          span: spanOfWord(json.text, key, { start: 0, end: name.length }),
        },
      ];
    },
  );
  return [...mentions, ...placed];
}

/** Like `treeAt`, but it indexes each object once, since all the entries of a large map may be asked for. */
function treeFinder(): (root: Node | undefined, place: ShapedValue) => Node | undefined {
  const indexes = new Map<Node, Map<unknown, Node>>();
  const memberOf = (tree: Node, key: string | number): Node | undefined => {
    if (typeof key === 'number') return tree.children?.[key];
    if (!indexes.has(tree))
      indexes.set(tree, new Map(tree.children?.map((property) => [property.children?.[0]?.value, property])));
    return indexes.get(tree)?.get(key)?.children?.[1];
  };
  return (root, { path, isKey }) => {
    const value = path.reduce<Node | undefined>((tree, key) => tree && memberOf(tree, key), root);
    return isKey ? value?.parent?.children?.[0] : value;
  };
}

function namesIn({ path, shape, value: name, isKey }: ShapedValue, ids: Set<string>): Named[] {
  if (typeof name !== 'string' || name === '') return [];
  if (isKey)
    return path.length === 2 && path[0] === 'params' ? [{ kind: 'param', name, declares: true, start: 0 }] : [];
  const role = shape.kind === 'text' ? shape.role : undefined;
  if (role === 'node-id') return [{ kind: 'item', name, declares: path[0] === 'id', start: 0 }];
  if (role === 'link') {
    const { id, port } = splitLink(name, ids);
    return [{ kind: 'item', name: id, port, declares: false, start: 0 }];
  }
  if (role === 'variable') return [{ kind: 'variable', name, declares: true, start: 0 }];
  return (isFilled({ shape, value: name }) ? findPlaceholders(name) : []).flatMap(({ kind, start, ...found }) =>
    kind === 'env' ? [] : [{ kind, name: found.name, declares: false, start: start + (kind === 'variable' ? 2 : 1) }],
  );
}

export function mentionAt(mentions: readonly Mention[], offset: number): (Mention & { span: Span }) | undefined {
  return mentions.find(
    (mention): mention is Mention & { span: Span } =>
      !!mention.span && mention.span.offset <= offset && offset <= endOf(mention.span),
  );
}

export function occurrencesAt(model: FileModel, mentions: readonly Mention[], offset: number): Occurrences | undefined {
  const current = mentionAt(mentions, offset);
  if (!current) return undefined;
  const ofKind = mentions.filter(({ kind }) => kind === current.kind);
  const same = ofKind.filter(({ name }) => name === current.name);
  const spans = (declares: boolean): Span[] =>
    same.flatMap((mention) => (mention.declares === declares && mention.span) || []);
  return {
    name: current.name,
    isParam: current.kind === 'param',
    current: current.span,
    declarations: spans(true),
    uses: spans(false),
    refuseRename(newName, givenIn) {
      const include = same.find(({ span }) => !span)?.owner?.includedBy;
      if (include) return `The file that "${include}" includes has this name too, and other jobs may share that file.`;
      const file = current.kind === 'param' ? (givenIn ?? model.fileUsing(current.name)) : undefined;
      if (file) return `${file} has this name too, so a rename here would leave it without a value.`;
      if (newName === current.name) return undefined;
      const taken = new Set(ofKind.filter(({ declares }) => declares).map(({ name }) => name));
      // A node whose id is the whole link wins over a port.
      const captured = ofKind
        .flatMap(({ name, port }) => (port === undefined ? [] : [linkTo(name === current.name ? newName : name, port)]))
        .find((link) => link === newName || taken.has(link));
      if (captured) return `"${captured}" would be both a node’s id and the link to a port. Choose a different id.`;
      if (current.kind === 'item') return idRefusal(newName, taken);
      return taken.has(newName) ? `The name "${newName}" is taken.` : placeholderNameRefusal(newName);
    },
  };
}
