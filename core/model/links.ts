/** Where a node's values name its inputs. A link is a node's id, or `id.port`. */
import {
  asList,
  asObject,
  isObject,
  valueAt,
  withoutUndefined,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../syntax/json';

/** Names one input of a node by its path: `input`, `with`, `with.1`, `inputs.rates`, `in` or `rules.2.in`. */
export type Handle = string;

export interface Link {
  handle: Handle;
  /** The link as it is written. */
  from: string;
  /** It is not written: see `withImpliedViews`. */
  implied?: true;
}

export interface Linked {
  /** All its links, in the order of evaluation. */
  links: readonly Link[];
  input: string | undefined;
  /** Undefined where `with` is a list. */
  with: string | undefined;
}

const NAMED = 'inputs.';

export const namedHandle = (name: string): Handle => NAMED + name;

/** The key in `inputs`, for a handle that is one. */
export const nameOfHandle = (handle: Handle): string | undefined =>
  handle.startsWith(NAMED) ? handle.slice(NAMED.length) : undefined;

export function pathOfHandle(handle: Handle): JsonPath {
  const name = nameOfHandle(handle);
  return name === undefined
    ? handle.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key))
    : ['inputs', name];
}

export const linkTo = (id: string, port: string | undefined): string => (port === undefined ? id : `${id}.${port}`);

/** The node and port that a link names. A node whose id is the whole text wins. */
export function splitLink(link: string, ids: { has(id: string): boolean }): { id: string; port?: string } {
  const dot = link.lastIndexOf('.');
  const isPort = dot > 0 && !ids.has(link) && ids.has(link.slice(0, dot));
  return isPort ? { id: link.slice(0, dot), port: link.slice(dot + 1) } : { id: link };
}

export function readLinks(values: JsonObject): Link[] {
  const handles = [
    'input',
    ...Object.keys(asObject(values.inputs)).map(namedHandle),
    ...(Array.isArray(values.with) ? values.with.map((_, index) => `with.${index}`) : ['with']),
    'in',
    ...asList(values.rules).map((_, index) => `rules.${index}.in`),
  ];
  return handles.flatMap((handle) => {
    const from = valueAt(values, pathOfHandle(handle));
    return typeof from === 'string' && from !== '' ? [{ handle, from }] : [];
  });
}

export const linkAt = ({ links }: Pick<Linked, 'links'>, handle: Handle): string | undefined =>
  links.find((link) => link.handle === handle)?.from;

export const linked = (links: readonly Link[]): Linked => ({
  links,
  input: linkAt({ links }, 'input'),
  with: linkAt({ links }, 'with'),
});

/** The link whose rows a muted or skipped node passes on: `input`, or else the first of `inputs`. */
export const mainLinkOf = ({ links }: Linked): Link | undefined =>
  links.find(({ handle }) => handle === 'input' || nameOfHandle(handle) !== undefined);

/** Gives a link's new text, or undefined to remove it. */
export type Relink = (link: Link) => string | undefined;

/** The node with other links. Its values stay as they are written. */
export function relinked<Node extends Linked>(node: Node, relink: Relink): Node {
  const links = node.links.flatMap((link) => {
    const from = relink(link);
    return from === undefined ? [] : [{ ...link, from }];
  });
  return { ...node, ...linked(links) };
}

/** The values with other links. A named input that loses its link keeps its name, which a query may use. */
export function rewriteLinks(values: JsonObject, relink: Relink): JsonObject {
  // From the end, so that the places in a list hold.
  const rewritten = readLinks(values).reduceRight((current, link) => {
    const from = relink(link) ?? (nameOfHandle(link.handle) === undefined ? undefined : '');
    return from === link.from ? current : asObject(replaced(current, pathOfHandle(link.handle), from));
  }, values);
  const isEmptied = Array.isArray(rewritten.with) && rewritten.with.length === 0 && rewritten.with !== values.with;
  return isEmptied ? withoutUndefined({ ...rewritten, with: undefined }) : rewritten;
}

function replaced(value: Json | undefined, [key, ...rest]: JsonPath, text: string | undefined): Json | undefined {
  if (key === undefined) return text;
  if (isObject(value)) return withoutUndefined({ ...value, [key]: replaced(value[key], rest, text) });
  return asList(value).flatMap((item, index) => {
    const next = index === key ? replaced(item, rest, text) : item;
    return next === undefined ? [] : [next];
  });
}
