import { asObject, asText, type JsonObject } from '../../syntax/json';
import { call, dictionary } from '../../syntax/python';
import { nameOf, tokenize } from '../../syntax/sql/lexer';
import { parseSqlQuery } from '../../syntax/sql/parse';
import type { FieldFault, NodeEntry } from '../../metamodel/entry';
import { invalid, isBlank, NAMED_INPUTS, namedInputs, ONE_INPUT, sql, TRANSFORM } from '../../metamodel/shapes';
import { DEFAULT_VIEW, viewNameOf } from '../../model/implied-views';
import { nameOfHandle } from '../../model/links';

export const sqlTransform: NodeEntry = {
  ...TRANSFORM,
  type: 'sql',
  title: 'SQL',
  icon: 'code',
  help: 'Runs a query over its inputs, each of which it reads as a view.',
  inputs(values) {
    if (isBlank(values.inputs)) return [...ONE_INPUT(values), ...namedInputs(values)];
    return [{ handle: 'input', label: viewNameOf(values), need: 'optional' }, ...namedInputs(values)];
  },
  fields: () => ({
    query: {
      label: 'Query',
      help: 'One query, which reads the inputs as views.',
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
    inputs: {
      label: 'Named inputs',
      help: 'More views for the query: the name of each, and the link to its rows.',
      shape: NAMED_INPUTS,
    },
  }),
  summary: (values) => asText(values.query).replace(/\s+/g, ' '),
  validate: viewFaults,
  columns: () => [{ kind: 'query', query: ['query'] }],
  timesRead(values, handle) {
    const view = (nameOfHandle(handle) ?? viewNameOf(values)).toLowerCase();
    const query = asText(values.query);
    const { roles } = parseSqlQuery(query);
    const reads = tokenize(query).filter((token) => roles.get(token.start) === 'table');
    return Math.max(1, reads.filter((token) => nameOf(token).toLowerCase() === view).length);
  },
  python(values, writer) {
    const query = asText(values.query);
    const views = dictionary(
      [...writer.inputs].map(([handle, rows]) => [nameOfHandle(handle) ?? viewNameOf(values), rows]),
    );
    writer.assign(call('jg.run_query', ['run', writer.query(['query'], writer.sql(query)), views]));
  },
};

function viewFaults(values: JsonObject): FieldFault[] {
  const taken = new Set(isBlank(values.input) ? [] : [viewNameOf(values).toLowerCase()]);
  return Object.keys(asObject(values.inputs)).flatMap((name) => {
    if (name.trim() === '') return [invalid(['inputs', name], 'Give this input the name that the query reads it by.')];
    const repeats = taken.has(name.toLowerCase());
    taken.add(name.toLowerCase());
    return repeats
      ? [invalid(['inputs', name], `Two views are named ${name}, as letter case does not count. Rename one.`)]
      : [];
  });
}
