import { asObject, asText, type JsonObject } from '../../syntax/json';
import type { NodeEntry } from '../../metamodel/entry';
import { LENIENT_COLUMN, orderedMapOf, missing, NEW_COLUMN, TRANSFORM } from '../../metamodel/shapes';

const pairs = (values: JsonObject): [string, string][] =>
  Object.entries(asObject(values.mappings)).map(([from, to]) => [from, asText(to)]);

export const rename: NodeEntry = {
  ...TRANSFORM,
  type: 'rename',
  title: 'Rename columns',
  icon: 'edit',
  help: 'Gives columns new names, one after another.',
  fields: () => ({
    mappings: {
      label: 'Names',
      help: 'Each old name and its new one. An old name that does not exist is ignored.',
      shape: orderedMapOf(LENIENT_COLUMN, NEW_COLUMN),
      required: true,
    },
  }),
  summary: (values) =>
    pairs(values)
      .map(([from, to]) => `${from} → ${to}`)
      .join(', '),
  validate: (values) =>
    Object.entries(asObject(values.mappings))
      .filter(([, to]) => to === '')
      .map(([from]) => missing(['mappings', from], `Give "${from}" its new name.`)),
  columns: (values) => pairs(values).map(([from, to]) => ({ kind: 'rename', from, to, at: ['mappings', from] })),
  edits: (values) => pairs(values).map(([name, to]) => ({ kind: 'rename', name, to })),
};
