import { ruleOf } from '../../catalog/rules/rules';
import { isBlank } from '../../metamodel/shapes';
import type { JobNode } from '../../model/job';
import { isObject, withoutUndefined, type JsonObject } from '../../syntax/json';
import { outputOf } from './outputs';
import { pastedValues } from './placeholders';
import type { Translation } from './translation';

export function validationsOf(rules: JobNode[], translation: Translation): JsonObject {
  const [report, valid, invalid] = ['report', 'quarantine_valid', 'quarantine_invalid'].map((type) => {
    const node = translation.job.nodes.find((each) => each.type === type);
    if (!node) return undefined;
    if (type === 'report' && !isBlank(node.values.columns))
      translation.refuse(node, 'Sparquet writes all of a report’s columns. Remove "columns".');
    if (translation.job.onFailure === 'fail') translation.note(node, 'When a rule fails, Sparquet does not write it.');
    return outputOf(node, pastedValues(node, translation), translation).output;
  });
  return withoutUndefined({
    on_failure: translation.job.onFailure,
    rules: rules.map((node) => ruleSpec(node, translation)),
    report,
    outputs: (valid ?? invalid) && withoutUndefined({ valid, invalid }),
  });
}

function ruleSpec(node: JobNode, translation: Translation): JsonObject {
  const { rule: _rule, output, columns, ...values } = pastedValues(node, translation);
  const type = ruleOf(node.values)?.rule ?? '';
  if (type === 'expression')
    translation.refuse(node, 'Sparquet has no rule expression. A sql rule with "failed_rows" can ask the same.');
  const spec = withoutUndefined({
    type,
    // Sparquet quarantines a metric's rows only if the rule repeats its type.
    metric: /^(missing|invalid)_/.test(type) ? type : undefined,
    columns: typeof columns === 'string' ? [columns] : columns,
    ...values,
    output: isObject(output) ? outputOf(node, output, translation).output : undefined,
  });
  return type === 'row_count' ? rowCountSpec(node, spec, translation) : spec;
}

/** Sparquet's row_count has no thresholds, but any metric's `metric` may name it. */
function rowCountSpec(node: JobNode, spec: JsonObject, translation: Translation): JsonObject {
  const { min, max, must_be: mustBe, warn } = spec;
  if (typeof min === 'string' || typeof max === 'string')
    translation.refuse(node, 'Sparquet’s "min" and "max" of a row_count are numbers. Put the parameter in "must_be".');
  if (isBlank(mustBe) && isBlank(warn)) return spec;
  if ((min ?? max) !== undefined)
    translation.refuse(node, 'Sparquet’s row_count has bounds or thresholds. Make two rules.');
  return { ...spec, type: 'distinct_count', metric: 'row_count', must_be: mustBe || '>= 0' };
}
