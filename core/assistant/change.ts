/** A change as the model writes it, applied to a job's values, and the edits of the text that come of it. */
import { JOB_FIELDS } from '../catalog/catalog';
import type { Intent } from '../model/intent';
import { linked, mainLinkOf, readLinks, rewriteLinks, splitLink } from '../model/links';
import { asList, asObject, asText, isObject, type Json, type JsonObject, type JsonPath } from '../syntax/json';
import { parseJson } from '../syntax/json-document';
import { BadReply } from './reply';

const SETTINGS = Object.keys(JOB_FIELDS);
/** A model that sends a whole job sends these too. */
const IGNORED = ['$schema', 'version', 'layout'];

/** All of a job's text that matters to a proposal. Moving a node, or a comment, leaves it the same. */
export const logicOf = (text: string): string =>
  JSON.stringify({ ...asObject(parseJson(text).value), layout: undefined });

const isSame = (first: Json | undefined, second: Json | undefined): boolean =>
  JSON.stringify(first) === JSON.stringify(second);

const idOf = (node: Json | undefined): string => asText(asObject(node).id);

/** Each field of `patch` takes the place of the same field of `values`, and a null takes it away. */
function patched(values: JsonObject, patch: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries({ ...values, ...patch }).filter(([key, value]) => value !== undefined && patch[key] !== null),
  );
}

export function applyChange(job: JsonObject, { nodes = [], remove = [], ...rest }: JsonObject): JsonObject {
  const unknown = Object.keys(rest).find((key) => !SETTINGS.includes(key) && !IGNORED.includes(key));
  if (unknown !== undefined)
    throw new BadReply(`A change has no key "${unknown}". It may have nodes, remove, ${SETTINGS.join(', ')}.`);
  if (!Array.isArray(nodes) || !nodes.every((node) => idOf(node) !== ''))
    throw new BadReply('"nodes" must be a list of objects, each with an "id".');
  if (!Array.isArray(remove) || !remove.every((id) => typeof id === 'string'))
    throw new BadReply('"remove" must be a list of node ids.');
  if (new Set(nodes.map(idOf)).size < nodes.length) throw new BadReply('Two entries of "nodes" have the same id.');

  const settings = Object.fromEntries(Object.entries(rest).filter(([key]) => SETTINGS.includes(key)));
  if (isObject(settings.params)) settings.params = patched(asObject(job.params), settings.params);
  // To remove a node and give it again is to write it afresh.
  const given = new Set(nodes.map(idOf));
  const result = withoutNodes(asList(job.nodes), new Set(remove.filter((id) => !given.has(id))));
  for (const patch of nodes.map(asObject)) {
    const at = result.findIndex((node) => idOf(node) === patch.id);
    const old = asObject(result[at]);
    const { id, type, input, label, comment } = old;
    const isRetyped = ['type', 'rule'].some((key) => patch[key] !== undefined && patch[key] !== old[key]);
    const kept = at < 0 || remove.includes(idOf(patch)) ? {} : isRetyped ? { id, type, input, label, comment } : old;
    result[at < 0 ? result.length : at] = patched(kept, patch);
  }
  return patched(job, { ...settings, nodes: result });
}

/** What a removed node fed is fed by that node's own input. Its named ports feed nothing. */
function withoutNodes(nodes: readonly Json[], removed: ReadonlySet<string>): Json[] {
  const inputs = new Map(nodes.map((node) => [idOf(node), mainLinkOf(linked(readLinks(asObject(node))))?.from]));
  const survivor = (link: string): string | undefined => {
    let above: string | undefined = link;
    for (let hops = 0; above !== undefined && removed.has(above) && hops <= removed.size; hops++)
      above = inputs.get(above);
    return above === undefined || removed.has(splitLink(above, inputs).id) ? undefined : above;
  };
  return nodes
    .filter((node) => !removed.has(idOf(node)))
    .map((node) => (isObject(node) ? rewriteLinks(node, ({ from }) => survivor(from)) : node));
}

/** Touches only the values that differ, so that comments and the order of keys stay. */
export function intentsBetween(before: JsonObject, after: JsonObject): Intent[] {
  const unmatched = [...asList(after.nodes)];
  const removals: Intent[] = [];
  const edits = asList(before.nodes).flatMap((old, index) => {
    const at = unmatched.findIndex((node) => idOf(node) === idOf(old));
    if (at >= 0) return fieldIntents(['nodes', index], asObject(old), asObject(unmatched.splice(at, 1)[0]));
    // From the end, so that the places of the others hold.
    removals.unshift({ kind: 'remove', path: ['nodes', index] }, { kind: 'remove', path: ['layout', idOf(old)] });
    return [];
  });
  const settings = (job: JsonObject): JsonObject => Object.fromEntries(SETTINGS.map((key) => [key, job[key]]));
  return [
    ...fieldIntents([], settings(before), settings(after), before.name === undefined ? 'version' : 'name'),
    ...edits,
    ...removals,
    ...unmatched.map((node): Intent => ({ kind: 'add', nodes: [{ values: asObject(node) }] })),
  ];
}

function fieldIntents(parent: JsonPath, before: JsonObject, after: JsonObject, newAfter?: string): Intent[] {
  return changedKeys(before, after).flatMap((key): Intent[] => {
    const [path, value] = [[...parent, key], after[key]];
    if (value === undefined) return [{ kind: 'remove', path }];
    // The order of a map's entries can matter, as in a with_column, and setting one keeps the old order.
    const keys = Object.keys(asObject(value));
    const kept = Object.keys(asObject(before[key])).filter((name) => keys.includes(name));
    const isReordered = kept.some((name, at) => keys[at] !== name);
    const reorders = isReordered
      ? keys.map((name, to): Intent => ({ kind: 'reorder', path: [...path, name], to }))
      : [];
    return [{ kind: 'set', path, value, after: newAfter }, ...reorders];
  });
}

function changedKeys(before: JsonObject, after: JsonObject): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(
    (key) => !isSame(before[key], after[key]),
  );
}
