import type { JsonObject } from '../../syntax/json';
import type { NodeWriter } from '../../metamodel/node-writer';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Field } from '../../metamodel/field';
import { BOOLEAN, either, isBlank, LINK, listOf, TRANSFORM } from '../../metamodel/shapes';

export const ALLOW_MISSING_COLUMNS: Field = {
  label: 'Allow missing columns',
  help: 'Fills a column that one input lacks with NULL. Otherwise different columns fail the run.',
  shape: BOOLEAN,
  default: false,
};

export function unionByName(values: JsonObject, writer: NodeWriter): void {
  const allow = values.allow_missing_columns === true ? 'True' : undefined;
  writer.assign(call('jg.union_by_name', [writer.node, ...writer.inputs.values()], { allow_missing_columns: allow }));
}

export const concat: NodeEntry = {
  ...TRANSFORM,
  type: 'concat',
  title: 'Concat',
  icon: 'combine',
  help: 'Stacks the rows of two or more inputs, matching columns by name. Each input may have steps of its own.',
  inputs(values) {
    const others =
      Array.isArray(values.with) && values.with.length > 0 ? values.with.map((_, index) => `with.${index}`) : ['with'];
    const slots = ['input', ...others].map((handle, index) => ({
      handle,
      label: ['First', 'Second'][index] ?? `Input ${index + 1}`,
    }));
    return isBlank(values.with)
      ? slots
      : [...slots, { handle: `with.${others.length}`, label: 'Another input', need: 'spare' }];
  },
  fields: () => ({
    with: {
      label: 'With',
      help: 'The link to its second input, or a list of links.',
      shape: either(LINK, listOf(LINK)),
    },
    allow_missing_columns: ALLOW_MISSING_COLUMNS,
  }),
  summary: (values) => (values.allow_missing_columns === true ? 'by name, missing columns NULL' : 'by name'),
  otherInputs: () => 'needed',
  columns: (values) => [{ kind: 'stack', by: 'name', allowMissing: values.allow_missing_columns === true }],
  python: unionByName,
};
