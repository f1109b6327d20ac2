import { asTexts } from '../../syntax/json';
import type { NodeEntry } from '../../metamodel/entry';
import { LENIENT_COLUMN, listOf, orParam, TRANSFORM } from '../../metamodel/shapes';

export const drop: NodeEntry = {
  ...TRANSFORM,
  type: 'drop',
  title: 'Drop columns',
  icon: 'remove',
  help: 'Removes columns.',
  fields: () => ({
    columns: {
      label: 'Columns',
      help: 'A name that does not exist is ignored.',
      shape: listOf(orParam(LENIENT_COLUMN)),
      required: true,
    },
  }),
  summary: (values) => asTexts(values.columns).join(', '),
  columns: (values) => [{ kind: 'drop', names: asTexts(values.columns) }],
  edits: (values, writer) =>
    asTexts(values.columns).map((name) => ({
      kind: 'drop',
      name,
      names: writer.namesOfParam(name, { mayBeNone: true }),
    })),
};
