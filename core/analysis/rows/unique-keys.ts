import { ruleColumns } from '../../catalog/rules/rule-columns';
import { expandRule, rulesIn } from '../../catalog/rules/rules';
import type { JobNode } from '../../model/job';
import { asText, asTexts } from '../../syntax/json';

/** The keys that a node names, and that no two rows share once they leave it. */
export function uniqueKeysOf({ type, values }: JobNode): string[][] {
  if (type === 'drop_duplicates') return [asTexts(values.columns)];
  if (type === 'keep_latest') return [asTexts(values.keys)];
  if (type === 'group_by') return [asTexts(values.by)];
  const rules = type === 'rule' ? [values] : ['check', 'quality_gate'].includes(type) ? rulesIn(values) : [];
  return rules
    .flatMap(expandRule)
    .filter((rule) => asText(rule.values.rule) === 'unique')
    .map((rule) => ruleColumns(rule.values));
}
