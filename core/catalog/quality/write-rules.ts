import { targetPython } from '../io/destination';
import type { Shape } from '../../metamodel/field';
import { ruleColumns } from '../rules/rule-columns';
import { expandRule, rulesIn } from '../rules/rules';
import { choiceOf, isBlank, SCALAR } from '../../metamodel/shapes';
import { shapeFor } from '../../metamodel/walk';
import type { Job, JobNode } from '../../model/job';
import { asObject, asText, valueAt, type Json, type JsonObject, type JsonPath } from '../../syntax/json';
import type { NodeWriter } from '../../metamodel/node-writer';
import { call, list, literal, type Python } from '../../syntax/python';

/** The objects for one rule, which with `targets` are several. `at` leads from the node to the rule. */
export function rulesPython(rule: JsonObject, writer: NodeWriter, at: JsonPath = []): Python[] {
  return expandRule(rule).map(({ entry, values, code, path }) => {
    const named: Record<string, Python | undefined> = { code: literal(code) };
    if (values.name) named.name = literal(values.name);
    const [columns, shape] = [ruleColumns(values), entry.fields.column?.shape];
    if (columns.length > 0)
      named.columns = shape?.kind === 'column' && shape.fills ? writer.names(columns) : literal(columns);
    for (const [key, { shape }] of Object.entries(entry.fields)) {
      const value = key === 'output' && writer.isInspecting ? undefined : values[key];
      if (!['column', 'columns', 'in'].includes(key) && value !== undefined && !isBlank(value))
        named[key] = fieldPython(shape, value, writer);
    }
    if (entry.fields.in) named.known = writer.inputs.get([...at, 'in'].join('.'));
    if (entry.fields.condition) {
      const own = valueAt(rule, [...path, 'condition']) === undefined ? [] : path;
      if (at.length + own.length > 0) named.at = call('', [...at, ...own].map(literal));
      named.repeatable = writer.repeatable(asText(values.condition));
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

/** The rules of a check or a gate. */
export const ruleListPython = (values: JsonObject, writer: NodeWriter): Python =>
  list(rulesIn(values).flatMap((rule, index) => rulesPython(rule, writer, ['rules', index])));

/** A run of rule boxes, with the job's report and quarantines, as one call. */
export function checkRulesPython(
  job: Job,
  rules: JobNode[],
  writer: NodeWriter,
  writerFor: (node: JobNode) => NodeWriter,
): Python {
  const [valid, invalid] = ['quarantine_valid', 'quarantine_invalid'].map((type) =>
    writer.isInspecting ? undefined : job.nodes.find((node) => node.type === type),
  );
  const target = (node: JobNode): Python => targetPython(node.values, writerFor(node));
  const given = (value: Json | undefined): Python | undefined => (isBlank(value) ? undefined : literal(value));
  return call(
    'jg.check_rules',
    ['run', writer.input, list(rules.flatMap((node) => rulesPython(node.values, writerFor(node))))],
    {
      on_failure: literal(job.onFailure === 'fail' ? 'fail' : 'warn'),
      ...writer.report(),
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
