import type { JsonObject } from '../../syntax/json';
import type { NodeWriter } from '../../metamodel/node-writer';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Field } from '../../metamodel/field';
import { BOOLEAN, TRANSFORM } from '../../metamodel/shapes';

export const ALLOW_MISSING_COLUMNS: Field = {
  label: 'Allow missing columns',
  help: 'Fills a column that one input lacks with NULL. Otherwise different columns fail the run.',
  shape: BOOLEAN,
  default: false,
};

export function unionByName(values: JsonObject, writer: NodeWriter): void {
  const allow = values.allow_missing_columns === true ? 'True' : undefined;
  writer.assign(call('jg.union_by_name', [writer.node, writer.input, writer.second], { allow_missing_columns: allow }));
}

export const concat: NodeEntry = {
  ...TRANSFORM,
  type: 'concat',
  title: 'Concat',
  icon: 'combine',
  help: 'Stacks the rows of two inputs, matching columns by name. Either input may have steps of its own.',
  inputs: ['First', 'Second'],
  fields: () => ({ allow_missing_columns: ALLOW_MISSING_COLUMNS }),
  summary: (values) => (values.allow_missing_columns === true ? 'by name, missing columns NULL' : 'by name'),
  columns: (values) => [{ kind: 'stack', by: 'name', allowMissing: values.allow_missing_columns === true }],
  python: unionByName,
};
