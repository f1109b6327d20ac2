import { expandRule } from '../catalog/rules/rules';
import { asList, asObject, asText, type JsonObject } from '../syntax/json';
import type { JsonDraft } from './json-draft';

const codesOf = (values: JsonObject): string[] =>
  values.type === 'rule' ? expandRule(values).map(({ code }) => code) : [];

/** A rule's code is made from its fields. Where they have changed, a quarantine that named the rule still does. */
export function followRuleCodes(json: JsonDraft, before: JsonObject, after: JsonObject): void {
  const [old, now] = [codesOf(before), codesOf(after)];
  const [gone, come] = [old.filter((code) => !now.includes(code)), now.filter((code) => !old.includes(code))];
  if (gone.length === 0 || gone.length !== come.length) return;
  const nodes = asList(json.get(['nodes'])).map(asObject);
  const inUse = new Set(nodes.flatMap(codesOf));
  for (const [index, { type, rules }] of nodes.entries()) {
    if (type !== 'quarantine_invalid') continue;
    for (const [place, listed] of [...asList(rules).entries()].toReversed()) {
      const code = asText(listed).trim();
      const successor = come[gone.indexOf(code)];
      if (successor === undefined) continue;
      const list = ['nodes', index, 'rules'];
      const isListed = asList(rules).includes(successor);
      // Another rule may have the old code too, as a copy does.
      if (inUse.has(code)) {
        if (!isListed) json.insert([...list, place + 1], successor);
      } else if (isListed) json.remove([...list, place]);
      else json.set([...list, place], successor);
    }
  }
}
