import type { JsonObject } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import type { Shape } from '../../metamodel/field';
import { choiceOf, invalid, twoInputs } from '../../metamodel/shapes';
import { ALLOW_MISSING_COLUMNS, concat, unionByName } from './concat';

const BY: Shape = {
  kind: 'choice',
  values: {
    name: 'Columns of the same name go together.',
    position: 'The first goes with the first, whatever its name.',
  },
};

export const isPositional = (values: JsonObject): boolean => choiceOf(BY, values.by) === 'position';

export const union: NodeEntry = {
  ...concat,
  type: 'union',
  title: 'Union',
  icon: 'layers',
  help: 'Adds the rows of a second source, keeping duplicates. To add rows that went through steps, use Concat.',
  inputs: twoInputs('Input', 'Source'),
  fields: (values) => ({
    by: { label: 'Match columns by', help: 'How the two inputs’ columns pair up.', shape: BY, default: 'name' },
    allow_missing_columns: { ...ALLOW_MISSING_COLUMNS, inactive: isPositional(values) },
  }),
  summary: (values) => (isPositional(values) ? 'by position' : concat.summary(values)),
  validate: (values) =>
    isPositional(values) && values.allow_missing_columns === true
      ? [invalid(['allow_missing_columns'], 'Missing columns can only be told by name. Remove this, or match by name.')]
      : [],
  otherInputs: () => 'needed',
  columns: (values) => [
    {
      kind: 'stack',
      by: isPositional(values) ? 'position' : 'name',
      allowMissing: values.allow_missing_columns === true,
    },
  ],
  python: (values, writer) =>
    isPositional(values)
      ? writer.assign(call('jg.union_by_position', [writer.node, writer.input, writer.second]))
      : unionByName(values, writer),
};
