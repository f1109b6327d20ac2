import { describe, expect, test } from 'vitest';
import { clipboardText, paramsDiffering } from '../../../core/edit/clipboard';
import { editsFor } from '../../../core/edit/edits';
import { freshId } from '../../../core/model/ids';
import { Intent } from '../../../core/model/intent';
import { linkRefusal } from '../../../core/edit/links';
import { applyTextEdits, narrowedEdit } from '../../../core/edit/pieces';
import { printJob } from '../../../core/syntax/print-json';
import { Graph } from '../../../core/model/graph';
import { MAX_NODES, parseJob } from '../../../core/model/job';

function edited(text: string, ...intents: Intent[]): string {
  const result = editsFor(text, intents, 'orders');
  return result.ok ? applyTextEdits(text, result.edits) : `Refused: ${result.reason}`;
}

const JOB = `{
  "nodes": [
    { "id": "a", "type": "source", "path": "{day}.csv" }, // the raw rows
    // Cleaning
    { "id": "b", "type": "filter", "input": "a", "condition": "qty > 0" },
    { "id": "c", "type": "destination", "input": "b" }
  ],
  "params": { "day": { "type": "date" }, "other": {} },
  "layout": { "a": [0, 0], "b": [280, 0], "c": [560, 0] }
}
`;

describe('values', () => {
  test.each<[string, Intent, string]>([
    ['{ "a": 1 }', { kind: 'set', path: ['b', 'c'], value: [1] }, '{ "a": 1, "b": { "c": [1] } }'],
    ['{"a":1,"c":3}', { kind: 'set', path: ['b'], value: 2, after: 'a' }, '{"a":1,"b":2,"c":3}'],
    ['{\r\n\t"a": 1 // one\r\n}', { kind: 'set', path: ['b'], value: 2 }, '{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}'],
    ['{\n  "a": 1,\n}', { kind: 'set', path: ['b'], value: 2 }, '{\n  "a": 1,\n  "b": 2,\n}'],
    [
      '{ "a": 1.0, "b": "\\u00e9" }',
      { kind: 'set', path: [], value: { a: 1, b: 'é' } },
      '{ "a": 1.0, "b": "\\u00e9" }',
    ],
    ['{ "a": [1, 2] }', { kind: 'remove', path: ['a', 0] }, '{ "a": [2] }'],
    ['{ "a": [1, 2] }', { kind: 'insert', path: ['a', 0], value: 0 }, '{ "a": [0, 1, 2] }'],
    ['{ "a": { "b": 1 } }', { kind: 'remove', path: ['a', 'b'] }, '{ "a": {} }'],
    ['{ "a": 1, "b": 2, "a": 3 }', { kind: 'remove', path: ['a'] }, '{ "b": 2 }'],
    ['{\n  "a": 1,\n  "b": 2 // why\n}', { kind: 'remove', path: ['b'] }, '{\n  "a": 1\n  // why\n}'],
    ['{\n  "a": 1, // one\n  "b": 2\n}', { kind: 'reorder', path: ['a'], to: 1 }, '{\n  "b": 2,\n  "a": 1 // one\n}'],
    ['\uFEFF{ "a": 1 }', { kind: 'renameKey', path: ['a'], to: '__proto__' }, '\uFEFF{ "__proto__": 1 }'],
  ])('%j, %j', (before, intent, after) => expect(edited(before, intent)).toBe(after));

  test('a keystroke is an edit of one character', () => {
    const result = editsFor(JOB, [{ kind: 'set', node: 'b', path: ['condition'], value: 'qty >= 0' }]);
    expect(result).toMatchObject({ edits: [{ offset: JOB.indexOf('> 0') + 1, length: 0, content: '=' }] });
  });

  test('an edit never starts or ends inside a character or a line break', () => {
    expect(narrowedEdit(0, 'a😀', 'a😁')).toEqual({ offset: 1, length: 2, content: '😁' });
    expect(narrowedEdit(0, 'a\r\nb', 'a\nb')).toEqual({ offset: 1, length: 2, content: '\n' });
  });
});

describe('nodes', () => {
  test('an empty file becomes a job, and keeps its comment', () => {
    const add: Intent = { kind: 'add', nodes: [{ values: { id: 'a', type: 'source' }, position: [0.4, -0.2] }] };
    expect(edited('// Nightly', add)).toBe(`// Nightly
{
  "version": 1,
  "name": "orders",
  "nodes": [
    { "id": "a", "type": "source" }
  ],
  "layout": {
    "a": [0, 0]
  }
}
`);
    expect(edited('')).toBe('');
  });

  test('deleting heals the chain, and takes the node’s comments along', () => {
    expect(edited(JOB, { kind: 'delete', ids: ['b'], heal: true })).toBe(
      JOB.replace(/ {4}\/\/ Cleaning\n.*\n/, '')
        .replace('"input": "b"', '"input": "a"')
        .replace('"b": [280, 0], ', ''),
    );
  });

  test('a comment that an empty line sets apart, or on a shared line, is no node’s', () => {
    const list = (...lines: string[]): string => ['{ "nodes": [', ...lines, '] }'].join('\n');
    const [a, b] = ['{ "id": "a", "type": "note" }', '{ "id": "b", "type": "note" }'];
    const remove: Intent = { kind: 'delete', ids: ['a'], heal: false };
    expect(edited(list('// Notes', '', '/* of\n\na */', `${a}, // too`, b), remove)).toBe(list('// Notes', '', b));
    expect(edited(list('// Both', `${a}, ${b}`), remove)).toBe(list('// Both', b));
  });

  test('a node’s comments travel with it, also into a list on one line', () => {
    const text = clipboardText(parseJob(JOB), ['a', 'b']);
    for (const into of ['', '{ "nodes": [{ "id": "x", "type": "note" }] }']) {
      const pasted = edited(into, { kind: 'paste', text });
      expect(pasted).toMatch(/"id": "a".*, \/\/ the raw rows\n *\/\/ Cleaning\n *\{ "id": "b"/);
      expect(parseJob(pasted).syntaxErrors).toEqual([]);
    }
  });

  test('of two nodes with one id, only the first is deleted or copied', () => {
    const twins = JOB.replace('{ "id": "c"', '{ "id": "b", "type": "distinct", "input": "b" },\n    $&');
    const { nodes, layout } = parseJob(edited(twins, { kind: 'delete', ids: ['b'], heal: true })).job;
    expect(nodes.map(({ id, type, input }) => [id, type, input])).toEqual([
      ['a', 'source', undefined],
      ['b', 'distinct', 'a'],
      ['c', 'destination', 'b'],
    ]);
    expect(layout.has('b')).toBe(true);
    expect(parseJob(clipboardText(parseJob(twins), ['b'])).job.nodes).toHaveLength(1);
    expect(editsFor(twins, [{ kind: 'duplicate', ids: ['b'] }])).toMatchObject({ addedIds: ['b_2'] });
  });

  test.each([
    ['/p/b', 'source', 'csv', 'data/{day}.csv', '../a {!x}/data/{day}.csv'],
    ['/p', 'source', 'csv', '../in.csv', 'in.csv'],
    ['/p', 'source', 'delta', '../in.delta', './in.delta'],
    ['/p/a%20%7Bx%7D/deep', 'source', 'delta', './lake/t', '../lake/t'],
    ['/p/b', 'include', undefined, 'steps.json', '../a {x}/steps.json'],
    ['/p/a%20%7Bx%7D', 'source', 'csv', './in.csv', './in.csv'],
    ['/p/b', 'source', 'delta', 'bronze.orders', 'bronze.orders'],
    ['/p/b', 'source', 'postgresql', 'orders', 'orders'],
    ['/p/b', 'source', 'csv', '{root}/in.csv', '{root}/in.csv'],
    ['/p/b', 'source', 'csv', 's3a://lake/in', 's3a://lake/in'],
    ['/p/b', 'destination', 'csv', 'out', 'out'],
  ])('pasted into %s, a %s (%s) of %s has the path %s', (folder, type, format, path, moved) => {
    const source = parseJob(JSON.stringify({ nodes: [{ id: 'a', type, format, path }] }));
    const text = clipboardText(source, ['a'], 'file:///p/a%20%7Bx%7D/one.job.json');
    const pasted = edited('', { kind: 'paste', text, uri: `file://${folder}/two.job.json` });
    expect(parseJob(pasted).job.nodes[0]?.values.path).toBe(moved);
  });

  test('a quarantine keeps the rules that it names while they are edited', () => {
    const range = { type: 'rule', rule: 'range', column: 'qty', min: 0 };
    const bad = { id: 'bad', type: 'quarantine_invalid', rules: ['range(qty,0,*)', 'other'] };
    const listedAfter = (nodes: object[], ...values: [string, string | number][]) => {
      const sets = values.map(([key, value]): Intent => ({ kind: 'set', node: 'r', path: [key], value }));
      return parseJob(edited(JSON.stringify({ nodes: [bad, ...nodes] }), ...sets)).job.nodes[0]?.values.rules;
    };
    const rule = { id: 'r', ...range };
    expect(listedAfter([rule], ['max', 9], ['column', ''], ['column', 'n'])).toEqual(['range(n,0,9)', 'other']);
    expect(listedAfter([rule], ['code', 'sane'], ['min', 1])).toEqual(['sane', 'other']);
    const byPlace: Intent = { kind: 'set', path: ['nodes', 1, 'min'], value: '{least}' };
    expect(edited(JSON.stringify({ nodes: [bad, rule] }), byPlace)).toContain('range(qty,{least},*)');
    expect(listedAfter([{ ...rule, min: 5 }], ['min', 6])).toEqual(bad.rules);
    expect(listedAfter([rule, { id: 'copy', ...range }], ['min', 1])).toEqual([
      'range(qty,0,*)',
      'range(qty,1,*)',
      'other',
    ]);
  });

  test('a rename reaches links and positions, and no text that only looks like the id', () => {
    expect(edited(JOB, { kind: 'rename', id: 'a', to: 'qty' })).toBe(JOB.replaceAll('"a"', '"qty"'));
  });

  test('a duplicate keeps its input and goes under its original', () => {
    const { job } = parseJob(edited(JOB, { kind: 'duplicate', ids: ['b'] }));
    expect(job.nodes.find(({ id }) => id === 'b_2')?.input).toBe('a');
    expect(job.layout.get('b_2')).toEqual([280, 110]);
  });

  test('a paste brings the parameters that it uses, and no link to what was left behind', () => {
    const text = clipboardText(parseJob(JOB), ['a', 'c']);
    expect(parseJob(edited('', { kind: 'paste', text, at: [10, 20] })).value).toEqual({
      version: 1,
      name: 'orders',
      params: { day: { type: 'date' } },
      nodes: [
        { id: 'a', type: 'source', path: '{day}.csv' },
        { id: 'c', type: 'destination' },
      ],
      layout: { a: [10, 20], c: [570, 20] },
    });
  });

  test('a copy keeps its comments and every digit, in the indentation of the file that it goes to', () => {
    const big = '9007199254740993';
    const node = ['{', '  "id": "a", // why', '  "type": "fill_na",', '  "label": "{n}",', `  "value": ${big}`, '}'];
    const text = `{\n  "params": { "n": { "default": ${big} } },\n  "nodes": [\n    ${node.join('\n    ')}\n  ]\n}`;
    expect(edited(text, { kind: 'duplicate', ids: ['a'] })).toContain(node.join('\n    ').replace('"a"', '"a_2"'));
    const pasted = edited('{\r\n\t"nodes": []\r\n}', { kind: 'paste', text: clipboardText(parseJob(text), ['a']) });
    expect(pasted).toContain(node.join('\r\n\t\t').replaceAll('  ', '\t'));
    expect(pasted).toContain(`"n": { "default": ${big} }`);
  });

  test('a paste can tell which of its parameters mean something else in the job', () => {
    const text = clipboardText(parseJob(JOB), ['a']);
    const jobWith = (day: object) => parseJob(JSON.stringify({ params: { day } })).job;
    expect(paramsDiffering(text, jobWith({ type: 'date', description: 'Any' }))).toEqual([]);
    expect(paramsDiffering(text, jobWith({ type: 'date', default: '2026-01-01' }))).toEqual(['day']);
  });

  test('lines copied from a file can be pasted', () => {
    const text = JOB.split('\n').slice(2, 5).join('\n');
    expect(editsFor(JOB, [{ kind: 'paste', text }])).toMatchObject({ addedIds: ['a_2', 'b_2'] });
  });

  test('fresh ids count on', () => {
    const taken = new Set(['a', 'a_2', 'sales_2026']);
    expect(['b', 'a', 'a_2', 'sales_2026'].map((stem) => freshId(stem, taken))).toEqual([
      'b',
      'a_3',
      'a_3',
      'sales_2026_2',
    ]);
  });

  test('a new file has a node a line, unless the node is too long for one', () => {
    const long = 'x'.repeat(150);
    expect(
      printJob({
        nodes: [
          { id: 'a', by: ['k'] },
          { id: 'b', query: long },
        ],
      }),
    ).toBe(
      `{\n  "nodes": [\n    { "id": "a", "by": ["k"] },\n    {\n      "id": "b",\n      "query": "${long}"\n    }\n  ]\n}\n`,
    );
  });
});

describe('refusals', () => {
  const full = JSON.stringify({
    nodes: Array.from({ length: MAX_NODES }, (_, index) => ({ id: `n${index}`, type: 'note' })),
  });

  test.each<[string, string, Intent]>([
    ["Fix the file's text", '{ "nodes": [', { kind: 'set', path: ['name'], value: 'x' }],
    ['one JSON object', '[]', { kind: 'set', path: ['name'], value: 'x' }],
    ['newer Jobgraph', '{ "version": 2 }', { kind: 'set', path: ['name'], value: 'x' }],
    ['should be an object', '{ "spark": "big" }', { kind: 'set', path: ['spark', 'app_name'], value: 'x' }],
    ['no node "z"', JOB, { kind: 'mute', ids: ['b', 'z'], muted: true }],
    ['Another node has the id', JOB, { kind: 'rename', id: 'a', to: 'b' }],
    ['already an entry', JOB, { kind: 'renameKey', path: ['params', 'day'], to: 'other' }],
    ['holds no nodes', JOB, { kind: 'paste', text: 'hello' }],
    ['holds at most', full, { kind: 'duplicate', ids: ['n0'] }],
  ])('%s', (reason, text, intent) => expect(edited(text, intent)).toContain(reason));

  test('links say why they cannot be made', () => {
    const more: Intent = {
      kind: 'add',
      nodes: [{ values: { id: 'd', type: 'filter', input: 'b' } }, { values: { id: 'r', type: 'report' } }],
    };
    const graph = new Graph(parseJob(edited(JOB, more)).job.nodes);
    expect(linkRefusal(graph, 'a', 'd', 'input')).toBeUndefined();
    expect(linkRefusal(graph, 'b', 'a', 'input')).toContain('source');
    expect(linkRefusal(graph, 'b', 'b', 'input')).toContain('itself');
    expect(linkRefusal(graph, 'd', 'b', 'input')).toContain('cycle');
    expect(linkRefusal(graph, 'c', 'd', 'input')).toContain('no output');
    expect(linkRefusal(graph, 'a', 'd', 'with')).toContain('no second input');
    expect(linkRefusal(graph, 'a', 'r', 'input')).toContain('takes no link');
  });

  test.each([
    { kind: 'explode' },
    { kind: 'set', path: [-1], value: 1 },
    { kind: 'set', path: ['a'] },
    { kind: 'move', positions: [['a', [Infinity, 0]]] },
    { kind: 'add', nodes: [{ values: [] }] },
  ])('%j is no intent', (message) => expect(Intent.safeParse(message).success).toBe(false));
});
