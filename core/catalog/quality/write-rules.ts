import { targetPython } from '../io/destination';
import type { Shape } from '../../metamodel/field';
import { ruleColumns } from '../rules/rule-columns';
import { expandRule } from '../rules/rules';
import { choiceOf, isBlank, SCALAR } from '../../metamodel/shapes';
import { shapeFor } from '../../metamodel/walk';
import type { Job, JobNode } from '../../model/job';
import { asObject, asText, type Json, type JsonObject } from '../../syntax/json';
import type { NodeWriter } from '../../metamodel/node-writer';
import { call, list, literal, type Python } from '../../syntax/python';

/** The objects for one rule, which with `targets` are several. */
export function rulesPython(rule: JsonObject, writer: NodeWriter): Python[] {
  return expandRule(rule).map(({ entry, values, code }) => {
    const named: Record<string, Python | undefined> = { code: literal(code) };
    if (values.name) named.name = literal(values.name);
    if (ruleColumns(values).length > 0) named.columns = literal(ruleColumns(values));
    for (const [key, { shape }] of Object.entries(entry.fields)) {
      const value = values[key];
      if (key !== 'column' && key !== 'columns' && value !== undefined && !isBlank(value))
        named[key] = fieldPython(shape, value, writer);
    }
    const className = entry.rule.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
    return call(`jg.${className}`, [writer.id], named);
  });
}

function fieldPython(declared: Shape, value: Json, writer: NodeWriter): Python {
  const shape = shapeFor(declared, value);
  if (shape?.kind === 'sql') return writer.sql(asText(value));
  if (shape?.kind === 'choice') return literal(choiceOf(shape, value));
  if (shape?.kind === 'record') return targetPython(asObject(value), writer);
  if (shape?.kind === 'list' && shape.item === SCALAR && Array.isArray(value)) return writer.items(value);
  if (shape?.kind === 'list' && Array.isArray(value))
    return list(value.map((item) => fieldPython(shape.item, item, writer)));
  return shape?.kind === 'text' && shape.fills ? writer.text(asText(value)) : literal(value);
}

/** All the job's rules, with its report and quarantines, as one call. */
export function checkRulesPython(
  job: Job,
  rules: JobNode[],
  input: string,
  writerFor: (node: JobNode) => NodeWriter,
): Python {
  const [report, valid, invalid] = ['report', 'quarantine_valid', 'quarantine_invalid'].map((type) =>
    job.nodes.find((node) => node.type === type),
  );
  const target = (node: JobNode): Python => targetPython(node.values, writerFor(node));
  const given = (value: Json | undefined): Python | undefined => (isBlank(value) ? undefined : literal(value));
  return call(
    'jg.check_rules',
    ['run', input, list(rules.flatMap((node) => rulesPython(node.values, writerFor(node))))],
    {
      on_failure: literal(job.onFailure === 'fail' ? 'fail' : 'warn'),
      report: report && target(report),
      valid: valid && target(valid),
      invalid:
        invalid &&
        call('jg.InvalidRows', [target(invalid)], {
          rules: given(invalid.values.rules),
          annotate: given(invalid.values.annotate),
        }),
    },
  );
}
