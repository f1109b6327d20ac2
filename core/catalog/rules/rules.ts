import { asList, asObject, asText, type JsonObject, type JsonPath } from '../../syntax/json';
import type { FieldFault, InputSlot, RuleEntry } from '../../metamodel/entry';
import type { Field, Fields, Shape } from '../../metamodel/field';
import { choiceOf, invalid, isBlank, listOf, missing, ONE_INPUT, TEXT } from '../../metamodel/shapes';
import { METRICS } from './metrics';
import { expression, notNull, range, references, regex, unique } from './row-rules';
import { rowCount, schemaRule, sqlRule } from './table-rules';
import type { Handle } from '../../model/links';
import { ruleColumns } from './rule-columns';

export const RULES: readonly RuleEntry[] = [
  notNull,
  unique,
  range,
  regex,
  expression,
  references,
  rowCount,
  schemaRule,
  sqlRule,
  ...METRICS,
];

export const choiceAmong = (rules: readonly RuleEntry[]): Shape => ({
  kind: 'choice',
  values: Object.fromEntries(rules.map(({ rule, help }) => [rule, help])),
  titles: Object.fromEntries(rules.map(({ rule, title }) => [rule, title])),
});

const RULE = choiceAmong(RULES);

export function ruleOf(values: JsonObject): RuleEntry | undefined {
  const name = choiceOf(RULE, values.rule);
  return RULES.find(({ rule }) => rule === name);
}

const NAMING: Fields = {
  code: {
    label: 'Code',
    help: 'Marks the rows that break it. By default made from its fields.',
    shape: TEXT,
    advanced: true,
  },
  name: { label: 'Name', help: 'Its name in the report.', shape: TEXT, advanced: true },
};

const optional = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([key, field]): [string, Field] => [key, { ...field, required: false }]),
  );

/** The fields of a rule node, or of one rule in a quality gate. */
export function ruleFields(values: JsonObject): Fields {
  const own = ruleOf(values)?.fields ?? {};
  // The targets of a rule share its link.
  const { in: _link, ...perTarget } = { ...optional(own), ...NAMING };
  return {
    rule: { label: 'Rule', help: 'What it checks.', shape: RULE, required: true },
    // A target may supply a required field, so `ruleFaults` looks for it there.
    ...(isBlank(values.targets) ? own : optional(own)),
    ...NAMING,
    targets: {
      label: 'Targets',
      help: 'Makes one rule of each entry, laid over the fields above.',
      shape: listOf({ kind: 'record', fields: () => perTarget }),
      advanced: true,
    },
  };
}

/** Where a rule takes a link. `handle` is that of its field `in`. */
export function ruleInputs(values: JsonObject, handle: Handle): InputSlot[] {
  const columns = ruleColumns(values).join(', ');
  return ruleOf(values)?.fields.in ? [{ handle, label: columns ? `Known ${columns}` : 'Known keys' }] : [];
}

/** The rules of a check or a gate. */
export const rulesIn = (values: JsonObject): JsonObject[] => asList(values.rules).map(asObject);

export const inputsOfRules = (values: JsonObject): InputSlot[] => [
  ...ONE_INPUT(values),
  ...rulesIn(values).flatMap((rule, index) => ruleInputs(rule, `rules.${index}.in`)),
];

export interface ExpandedRule {
  entry: RuleEntry;
  /** The rule's own fields, with a target's laid over them. */
  values: JsonObject;
  code: string;
  /** Where its target is written; empty without `targets`. */
  path: JsonPath;
}

/** The rules that one rule stands for: itself, or one for each of its `targets`. */
export function expandRule(values: JsonObject): ExpandedRule[] {
  const entry = ruleOf(values);
  if (!entry) return [];
  const targets = isBlank(values.targets) ? [undefined] : asList(values.targets).map(asObject);
  return targets.map((target, index) => {
    const namesColumns = target && ('column' in target || 'columns' in target);
    const merged: JsonObject = {
      ...values,
      ...(namesColumns && { column: undefined, columns: undefined }),
      ...target,
      rule: entry.rule,
    };
    const code = asText(merged.code).trim() || entry.defaultCode(merged);
    return { entry, values: merged, code, path: target ? ['targets', index] : [] };
  });
}

export function ruleFaults(values: JsonObject): FieldFault[] {
  const faults = expandRule(values).flatMap(({ entry, values: merged, path }) => {
    const target = path.length > 0 ? asObject(asList(values.targets)[Number(path[1])]) : undefined;
    if (target && isBlank(target))
      return [invalid(path, 'This target is empty. Give it the fields that differ, or remove it.')];
    const absent = Object.entries(target ? entry.fields : {})
      .filter(([key, field]) => field.required && isBlank(merged[key]))
      .map(([key]) => missing([key], `Give "${key}" here, or on the rule.`));
    return [...absent, ...(entry.validate?.(merged) ?? [])].map((fault) => {
      const key = String(fault.path[0]);
      return target && (key in target || !(key in values)) ? { ...fault, path: [...path, ...fault.path] } : fault;
    });
  });
  const shared = isBlank(values.targets) ? [] : ['code', 'output'].filter((key) => values[key] !== undefined);
  faults.push(...shared.map((key) => invalid([key], `Each target needs its own "${key}". Move it into the targets.`)));
  return [...new Map(faults.map((fault) => [JSON.stringify(fault), fault])).values()];
}

export function ruleSummary(values: JsonObject): string {
  return expandRule(values)
    .map((rule) => rule.entry.summary(rule.values))
    .filter(Boolean)
    .join('; ');
}
