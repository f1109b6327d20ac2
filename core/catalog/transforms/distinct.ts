import type { NodeEntry } from '../../metamodel/entry';
import { TRANSFORM } from '../../metamodel/shapes';

export const distinct: NodeEntry = {
  ...TRANSFORM,
  type: 'distinct',
  title: 'Distinct',
  icon: 'symbol-enum-member',
  help: 'Keeps one copy of rows that are the same in every column.',
  fields: () => ({}),
  summary: () => 'all columns',
  python: (_, writer) => writer.assign(`jg.distinct_rows(${writer.input})`),
};
