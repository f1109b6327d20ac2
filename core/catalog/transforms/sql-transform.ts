import { asText } from '../../syntax/json';
import { call } from '../../syntax/python';
import type { NodeEntry } from '../../metamodel/entry';
import { sql, TRANSFORM } from '../../metamodel/shapes';

const DEFAULT_VIEW = '_df';

export const sqlTransform: NodeEntry = {
  ...TRANSFORM,
  type: 'sql',
  title: 'SQL',
  icon: 'code',
  help: 'Runs a query over its input.',
  fields: () => ({
    query: {
      label: 'Query',
      help: 'One query, which reads the input as a view.',
      shape: sql('query'),
      example: `SELECT * FROM ${DEFAULT_VIEW}`,
      required: true,
    },
    view_name: {
      label: 'View name',
      help: 'What the query calls its input.',
      shape: { kind: 'text', role: 'view' },
      default: DEFAULT_VIEW,
    },
  }),
  summary: (values) => asText(values.query).replace(/\s+/g, ' '),
  columns: (values) => [{ kind: 'query', query: ['query'], view: asText(values.view_name) || DEFAULT_VIEW }],
  python(values, writer) {
    const query = asText(values.query);
    const views = writer.views(asText(values.view_name) || DEFAULT_VIEW, query);
    writer.assign(call('jg.run_query', ['run', writer.query(['query'], writer.sql(query)), views]));
  },
};
