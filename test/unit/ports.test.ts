import { describe, expect, test } from 'vitest';
import { applyChange } from '../../core/assistant/change';
import { inputPortsOf, outputPortsOf } from '../../core/catalog/ports';
import { lintJob } from '../../core/diagnostics/lint-job';
import { clipboardText } from '../../core/edit/clipboard';
import { editsFor } from '../../core/edit/edits';
import { applyTextEdits } from '../../core/edit/pieces';
import { NO_FILES } from '../../core/model/files';
import { Graph } from '../../core/model/graph';
import type { Intent } from '../../core/model/intent';
import { parseJob, readJob } from '../../core/model/job';
import { shownColumns } from '../../core/service/job/canvas-answers';
import { exportJob } from '../../core/sparquet/export';
import { importJob } from '../../core/sparquet/import';
import type { JsonObject } from '../../core/syntax/json';
import { diskFiles } from '../../runner/system/disk-files';
import { atCaret, flow, jobText, marked, OUTPUT, problemsIn, SIDE, SOURCE } from '../support/lint';
import { scratchFolder } from '../support/scratch';

const KNOWN = { rule: 'references', columns: ['id'], in: 'few' };
const NODES: JsonObject[] = [
  SOURCE,
  SIDE,
  { id: 'few', type: 'filter', input: 'side', condition: 'id > 0' },
  { id: 'ok', type: 'check', input: 'src', rules: [KNOWN] },
  { id: 'q', type: 'sql', inputs: { a: 'ok.invalid', b: 'few' }, query: 'SELECT a.id, b.name FROM a, b' },
  { id: 'all', type: 'concat', input: 'q', with: ['few.rest', 'few'] },
  { ...OUTPUT, input: 'all' },
];
const JOB = jobText(NODES);

const linksIn = (file: JsonObject): Record<string, string> =>
  Object.fromEntries(
    readJob(file).nodes.flatMap(({ id, links }) => links.map(({ handle, from }) => [`${id} ${handle}`, from])),
  );

const LINKS = linksIn({ nodes: NODES });

function linksAfter(...intents: Intent[]): Record<string, string> | string {
  const result = editsFor(JOB, intents);
  return result.ok ? linksIn(JSON.parse(applyTextEdits(JOB, result.edits))) : result.reason;
}

test('a card’s ports come from the catalog and the graph', () => {
  const graph = new Graph(parseJob(JOB).job.nodes);
  const inputs = (id: string) => inputPortsOf(graph.node(id)!).map(({ handle, need }) => `${handle} ${need}`);
  expect(inputs('ok')).toEqual(['input required', 'rules.0.in required']);
  expect(inputs('q')).toEqual(['input optional', 'inputs.a required', 'inputs.b required', 'inputs spare']);
  expect(inputs('all')).toEqual(['input required', 'with.0 required', 'with.1 required', 'with.2 spare']);
  expect(outputPortsOf(graph.node('ok')!).map(({ link }) => link)).toEqual(['ok', 'ok.invalid']);
});

test('a node whose id is the whole link wins', () => {
  const graph = new Graph(readJob({ nodes: [...NODES, { id: 'few.rest', type: 'source' }] }).nodes);
  expect(
    ['few.rest', 'few.rest.x', 'ok.invalid'].map((link) => [graph.from(link)?.id, graph.output(link)?.port]),
  ).toEqual([
    ['few.rest', undefined],
    ['few.rest', 'x'],
    ['ok', 'invalid'],
  ]);
});

describe('an edit', () => {
  test('renames a node in every link', () => {
    expect(linksAfter({ kind: 'rename', id: 'few', to: 'a.b' })).toEqual({
      ...LINKS,
      'few input': undefined,
      'a.b input': 'side',
      'ok rules.0.in': 'a.b',
      'q inputs.b': 'a.b',
      'all with.0': 'a.b.rest',
      'all with.1': 'a.b',
    });
    expect(linksAfter({ kind: 'rename', id: 'side', to: 'ok.invalid' })).toContain('link to a port');
  });

  test('heals what a deleted node fed, but not what its port fed, as the assistant does', () => {
    const healed = {
      ...LINKS,
      'few input': undefined,
      'ok rules.0.in': 'side',
      'q inputs.b': 'side',
      'all with.0': 'side',
      'all with.1': undefined,
    };
    expect(linksAfter({ kind: 'delete', ids: ['few'], heal: true })).toEqual(healed);
    expect(linksIn(applyChange({ nodes: NODES }, { remove: ['few'] }))).toEqual(healed);
    expect(linksAfter({ kind: 'delete', ids: ['q'], heal: true })).toMatchObject({ 'all input': 'ok.invalid' });
  });

  test('copies the links among the copies, and those from outside only in a duplicate', () => {
    const inner = { 'q_2 inputs.a': 'ok_2.invalid' };
    const outer = { 'ok_2 input': 'src', 'ok_2 rules.0.in': 'few', 'q_2 inputs.b': 'few' };
    expect(linksAfter({ kind: 'duplicate', ids: ['ok', 'q'] })).toEqual({ ...LINKS, ...inner, ...outer });
    expect(linksAfter({ kind: 'paste', text: clipboardText(parseJob(JOB), ['ok', 'q']) })).toEqual({
      ...LINKS,
      ...inner,
    });
  });

  test('adds inputs at spare ports, and puts a node into any link', () => {
    expect(
      linksAfter(
        { kind: 'connect', from: 'few.rest', to: 'q', handle: 'inputs' },
        { kind: 'connect', from: 'ok', to: 'all', handle: 'with.2' },
        { kind: 'disconnect', to: 'all', handle: 'with.0' },
        { kind: 'add', nodes: [{ values: { id: 'once', type: 'distinct' } }] },
        { kind: 'splice', id: 'once', to: 'q', handle: 'inputs.a' },
      ),
    ).toEqual({
      ...LINKS,
      'q inputs.few_rest': 'few.rest',
      'all with.0': 'few',
      'all with.1': 'ok',
      'once input': 'ok.invalid',
      'q inputs.a': 'once',
    });
  });

  test.each([
    ['q', 'ok', 'rules.0.in', 'cycle'],
    ['src.rest', 'out', 'input', 'no port'],
    ['src', 'few', 'in', 'no input'],
  ])('refuses a link from %s to %s at %s', (from, to, handle, reason) => {
    expect(linksAfter({ kind: 'connect', from, to, handle })).toContain(reason);
  });
});

describe('the language service', () => {
  test('follows the columns through ports and named inputs', async () => {
    const linted = await lintJob(JOB, NO_FILES);
    const { columnLists, columnsAt } = shownColumns(linted);
    const columns = (link: string) => columnLists[columnsAt[link]!]!.columns.map(({ name, type }) => `${name} ${type}`);
    expect(linted.problems).toEqual([]);
    expect(columns('ok.invalid')).toEqual([...columns('ok'), 'errors array<string>']);
    expect(columns('all')).toEqual(['id int', 'name string']);
  });

  test.each([
    [JOB.replace('b.name', 'b.errors AS name'), 'unknown-column errors'],
    [JOB.replace('"in": "few"', '"in": "few", "keys": ["qty"]'), 'unknown-column qty'],
    [JOB.replace('"few.rest"', '"ok"'), 'different-columns "ok"'],
    [
      JOB.replace('"rule": "references"', '"rule": "not_null", "must_be": "= 0"').replace(', "in": "few"', ''),
      'unknown-field "must_be"',
    ],
    [flow({ transforms: [{ type: 'check', rules: [{ rule: 'row_count', min: 1 }] }] }), 'invalid-value "row_count"'],
    [JOB.replace('"type": "check"', '"type": "check", "max_invalid": "most"'), 'invalid-value "most"'],
  ])('finds one fault: %#', async (text, expected) => {
    expect(
      (await problemsIn(text)).map((problem) => `${problem.code} ${marked(text, problem).replace(/^"(qty)"$/, '$1')}`),
    ).toEqual([expected]);
  });

  test('offers ports in a link, and finds a node’s id in every link', async () => {
    const typing = await atCaret(JOB.replace('"a": "ok.invalid"', '"a": "▮"'));
    const offered = await typing.service.completions(typing.offset);
    expect(offered.map(({ label }) => label)).toEqual(expect.arrayContaining(['ok', 'ok.invalid', 'few.rest']));

    const { text, offset, service } = await atCaret(JOB.replace('"few.rest"', '"f▮ew.rest"'));
    expect(service.occurrences(offset)?.refuseRename('ok.invalid')).toContain('link to a port');
    expect(service.occurrences(offset)?.uses.map((span) => marked(text, { span }))).toEqual([
      'few',
      'few',
      'few',
      'few',
    ]);
  });
});

describe('an include', () => {
  const lintWith = (steps: Record<string, unknown>, include: JsonObject = {}) => {
    const texts = Object.fromEntries(Object.entries(steps).map(([name, value]) => [name, JSON.stringify(value)]));
    return lintJob(
      flow({ transforms: [{ type: 'include', path: 'a.json', ...include }] }),
      diskFiles(scratchFolder(texts)),
    );
  };

  test('takes its parameters as values, in SQL, names and lists', async () => {
    const steps = [
      {
        type: 'filter',
        condition: "qty >-{low} AND name IN ({names}) AND `{key}` > 0 AND name LIKE '{start}%'",
        skip_if_false: '{low}',
      },
      { type: 'drop_duplicates', columns: ['{key}', '{more}'] },
    ];
    const params = { low: -1, names: ["o'x", 'y'], key: 'id', more: ['qty', 'day'], start: "' OR '" };
    const { job, problems } = await lintWith({ 'a.json': steps }, { params });
    expect(problems.filter(({ severity }) => severity !== 'info')).toEqual([]);
    expect(job.nodes.slice(1, 3).map(({ values }) => values)).toMatchObject([
      {
        condition: "qty >-(-1) AND name IN ('o\\'x', 'y') AND `id` > 0 AND name LIKE '\\' OR \\'%'",
        skip_if_false: true,
      },
      { columns: ['id', 'qty', 'day'] },
    ]);
  });

  test.each([
    [{ 'a.json': { $include: 'x/b.json' }, 'x/b.json': { $include: '../a.json' } }, {}, 'a.json → x/b.json → a.json'],
    [{ 'a.json': { type: 'distinct' } }, { params: { lwo: 1 } }, 'does not use {lwo}'],
    [{ 'a.json': { type: 'check', rules: [{ ...KNOWN, in: 'src' }] } }, {}, 'reads "src"'],
    [
      Object.fromEntries(
        [...'abcdefghijklmnop'].map((name, at) => [
          `${name}.json`,
          at < 15 ? Array(2).fill({ $include: `${'bcdefghijklmnop'[at]}.json` }) : [],
        ]),
      ),
      {},
      'goes past that',
    ],
  ])('says why it cannot be used: %#', async (steps, include, words) => {
    const { problems } = await lintWith(steps, include);
    expect(problems.filter(({ severity }) => severity === 'error')).toMatchObject([
      { code: 'invalid-include', message: expect.stringContaining(words) },
    ]);
  });
});

describe('Sparquet’s language', () => {
  test('names each node that it cannot hold', () => {
    const beside = [
      { id: 'once', type: 'rule', input: 'side', rule: 'unique', columns: ['id'] },
      { ...OUTPUT, id: 'second', input: 'once' },
    ];
    expect(() => exportJob(readJob({ nodes: [...NODES, ...beside] }))).toThrow(
      /cannot hold.*\nok: .*link to few.\nq: .*port ok.invalid.*\nq: .*view b.\nall: .*port few.rest.*\nall: .*link to few.\nonce: .*\nsecond: .*starts at side.*$/,
    );
  });

  test('keeps a query’s use of an earlier view, which import lists in its inputs', async () => {
    const queries = [
      { type: 'sql', view_name: 'raw', query: 'SELECT id FROM raw' },
      { type: 'sql', query: 'SELECT * FROM _df JOIN raw USING (id)' },
    ];
    const spec = {
      input: { format: 'json', path: 'in.json' },
      transformations: queries,
      output: { format: 'json', path: 'out' },
    };
    const { job } = await importJob(JSON.stringify(spec), NO_FILES);
    expect(readJob(job).nodes[2]?.values.inputs).toEqual({ raw: 'in' });
    expect(exportJob(readJob(job)).spec.transformations).toEqual(queries);
  });
});
