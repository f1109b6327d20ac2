import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { catalogGuide } from '../../../core/assistant/catalog-guide';
import { intentsBetween, logicOf } from '../../../core/assistant/change';
import { MAX_REPAIRS } from '../../../core/assistant/converse';
import { diffJobs } from '../../../core/diff/job-diff';
import { ENTRIES } from '../../../core/catalog/catalog';
import { RULES } from '../../../core/catalog/rules/rules';
import { editsFor } from '../../../core/edit/edits';
import { applyTextEdits } from '../../../core/edit/pieces';
import { printJob } from '../../../core/syntax/print-json';
import { parseJob } from '../../../core/model/job';
import { diskFiles } from '../../../runner/system/disk-files';
import { flow, OUTPUT, problemsIn, SOURCE } from '../../support/lint';
import { randomJobs } from '../../support/random-jobs';
import { scratchFolder } from '../../support/scratch';
import { block, exchange } from './scripted';

const JOB = flow({ transforms: [{ type: 'filter', condition: 'qty > 0', comment: 'No returns' }] }).replace(
  '    { "id": "s1"',
  '    // Kept.\n$&',
);
const condition = (text: string): string => block({ nodes: [{ id: 's1', condition: text }] });
const nodesOf = (text: string | undefined) => parseJob(text ?? '').job.nodes.map(({ values }) => values);

describe('a proposal', () => {
  test('changes only the text of what differs', async () => {
    const { text, accepted, sent, progress } = await exchange(JOB, [`Raised it.\n${condition('qty > 5')}`]);
    expect([text, accepted, sent.length]).toEqual(['Raised it.', JOB.replace('qty > 0', 'qty > 5'), 1]);
    expect(progress.filter((update) => update.text.includes('nodes'))).toEqual([]);
  });

  test('drafts a job in an empty file, knowing the columns of the file that was named', async () => {
    const files = diskFiles(scratchFolder({ 'data/orders.csv': 'id;total\n1;31337\n' }));
    const nodes = [
      { id: 'orders', type: 'source', format: 'csv', path: 'data/orders.csv' },
      { ...OUTPUT, input: 'orders' },
    ];
    const { accepted, all } = await exchange('', [block({ version: 1, name: 'orders', nodes })], {
      files,
      request: 'Load data/orders.csv.',
    });
    expect(all).toMatch(/It is empty[^]*- data\/orders.csv: id.*, total/);
    expect(all).not.toContain('31337');
    expect(accepted).toBe(printJob({ version: 1, name: 'orders', nodes }));
  });

  test('adds, retypes and removes nodes, closes gaps and declares parameters', async () => {
    const transforms = [{ type: 'distinct' }, { type: 'limit', count: 5, label: 'Few' }];
    const text = flow({ transforms, top: { params: { a: {} }, layout: { s1: [1, 2], s2: [3, 4] } } });
    const change = {
      params: { a: null, low: { default: 1 } },
      remove: ['s1', 'never'],
      nodes: [{ id: 's2', type: 'filter', condition: 'qty > {low}' }],
    };
    const { accepted = '' } = await exchange(text, [block(change)]);
    expect(nodesOf(accepted)[1]).toEqual({
      id: 's2',
      type: 'filter',
      input: 'src',
      label: 'Few',
      condition: 'qty > {low}',
    });
    expect([...parseJob(accepted).job.layout.keys()]).toEqual(['s2']);
    expect(await problemsIn(accepted)).toEqual([]);
    const diff = diffJobs(parseJob(text), parseJob(accepted));
    expect(diff.nodes.map(({ node, difference }) => `${node.id} ${difference}`)).toEqual([
      'src same',
      's2 changed',
      'out same',
      's1 removed',
    ]);
    expect(diff.links.map(({ from, to, difference }) => `${from}>${to} ${difference}`)).toEqual([
      's1>s2 removed',
      'src>s2 added',
      's2>out same',
      'src>s1 removed',
    ]);
    expect(diff.settings.map(({ path }) => path.join('.'))).toEqual(['params.low', 'params.a']);
  });

  test('keeps the order in which a with_column’s entries are given', async () => {
    const text = flow({ transforms: [{ type: 'with_column', columns: { b: 'qty' } }] });
    const { accepted } = await exchange(text, [block({ nodes: [{ id: 's1', columns: { a: 'qty', b: 'a + 1' } }] })]);
    expect(accepted).toContain('{ "a": "qty", "b": "a + 1" }');
  });

  test('builds on one that is still open', async () => {
    const first = await exchange(JOB, [condition('qty > 5')]);
    const second = await exchange(JOB, [block({ nodes: [{ id: 'out', mode: 'append' }] })], {
      pending: first.proposal!.changes,
    });
    expect(second.all).toContain('qty > 5');
    expect(second.accepted).toMatch(/qty > 5[^]*append/);
  });

  test('outlives a move or a comment, but no change of logic', () => {
    expect(logicOf(flow({ top: { layout: { src: [1, 1] } } }))).toBe(logicOf(`// Hello\n${flow()}`));
    expect(logicOf(JOB.replace('> 0', '> 1'))).not.toBe(logicOf(JOB));
  });

  test('can turn any job into any other', () => {
    fc.assert(
      fc.property(randomJobs, randomJobs, (before, after) => {
        const result = editsFor(printJob(before), intentsBetween(before, after));
        const byId = (text: string) => Object.fromEntries(nodesOf(text).map((node) => [node.id, node]));
        expect(result.ok && byId(applyTextEdits(printJob(before), result.edits))).toEqual(byId(printJob(after)));
      }),
      { seed: 8, numRuns: 40 },
    );
  });
});

describe('repair', () => {
  test('sends the problems back, and keeps the first words', async () => {
    const { text, accepted, sent, proposal } = await exchange(JOB, [
      `Raised it.\n${condition('qtty > 5')}`,
      `Sorry.\n${condition('qty > 5')}`,
    ]);
    expect(sent[1]?.at(-1)?.text).toMatch(/error unknown-column \(node s1, condition\).*Change to qty/);
    expect([text, accepted, proposal?.problems]).toEqual(['Raised it.', JOB.replace('qty > 0', 'qty > 5'), []]);
  });

  test('is bounded, and shows the best attempt with its problems', async () => {
    const { sent, accepted, proposal } = await exchange(JOB, [
      condition('qtty > 5'),
      condition('uper(qty) > 5'),
      condition('('),
    ]);
    expect(sent).toHaveLength(MAX_REPAIRS + 1);
    expect(accepted).toContain('uper(qty)');
    expect(proposal?.problems).toMatchObject([{ code: 'unknown-function' }]);
  });

  test('ends when the model stands by its change', async () => {
    const { text, accepted } = await exchange(JOB, [
      `Done.\n${condition('mine(qty) > 5')}`,
      'That is your own function.',
    ]);
    expect([text, accepted]).toEqual(['Done.\n\nThat is your own function.', JOB.replace('qty > 0', 'mine(qty) > 5')]);
  });

  test('leaves old problems alone, unless they are the task', async () => {
    const text = flow({ transforms: [{ type: 'filter', condition: 'qty > 0' }], output: { mode: 'merge' } });
    expect((await exchange(text, [condition('qty > 5')])).all).toContain('error merge-keys');
    const { proposal } = await exchange(
      text,
      [condition('qty > 5'), block({ nodes: [{ id: 'out', merge_keys: ['id'] }] })],
      { task: 'fix' },
    );
    expect(proposal?.problems).toEqual([]);
  });
});

describe('a reply', () => {
  const CHANGE = '{ "nodes": [{ "id": "s1", "condition": "qty > 5" }] }';

  test.each([
    CHANGE,
    `Here:\n${CHANGE}\nEnjoy.`,
    `\`\`\`\n${CHANGE}\n\`\`\``,
    `\`\`\`JSONC\r\n// Why\r\n${CHANGE}\r\n\`\`\` Done.`,
    `\`\`\`json\n${CHANGE}`,
  ])('is understood as %j', async (reply) => expect((await exchange(JOB, [reply])).accepted).toContain('qty > 5'));

  test.each([
    '```json\n{ "nodes": [{ "id": ',
    "```json\n{ 'nodes': [] }\n```",
    block({ nodes: {} }),
    block({ nodes: [{ type: 'filter' }] }),
    block({ nodes: [null] }),
    block({ nodes: [{ id: 'a' }, { id: 'a' }] }),
    block({ remove: 's1' }),
    block({ job: { nodes: [] } }),
    block([{ nodes: [] }]),
    `\`\`\`json\n{ "nodes": ${'['.repeat(5_000)}\n\`\`\``,
  ])('that is malformed is sent back, and never applied (%#)', async (bad) => {
    const hopeless = await exchange(JOB, [bad, bad, bad]);
    expect([hopeless.proposal, hopeless.failure]).toEqual([undefined, expect.stringContaining('no usable change')]);
    expect((await exchange(JOB, [bad, condition('qty > 5')])).accepted).toContain('qty > 5');
  });

  test('in words alone proposes nothing, and neither does an explanation', async () => {
    const words = 'It filters:\n```sql\nqty > 0\n```\nas in\n```json\n{ "id": "s1" }\n```';
    expect(await exchange(JOB, [words])).toMatchObject({ text: words, accepted: undefined });
    expect(await exchange(JOB, [`It filters.\n${condition('false')}`], { task: 'explain' })).toMatchObject({
      text: 'It filters.',
      accepted: undefined,
    });
  });

  test('that is empty, changes nothing or never ends says so', async () => {
    expect((await exchange(JOB, [''])).failure).toContain('empty');
    expect((await exchange(JOB, [block({ nodes: [SOURCE] })])).failure).toContain('changes nothing');
    const send = async function* (): AsyncIterable<string> {
      for (;;) yield 'and so on '.repeat(100);
    };
    await expect(exchange(JOB, [], { around: { send } })).rejects.toThrow('does not end');
  });

  test('of any JSON gives an answer, and never a broken file', async () => {
    const value = fc.jsonValue({ maxDepth: 2 });
    const node = fc.record(
      {
        id: fc.constantFrom('s1', 'out', 'new', '__proto__'),
        type: fc.oneof(value, fc.constant('join')),
        input: value,
        options: value,
      },
      { requiredKeys: ['id'] },
    );
    const change = fc.record(
      {
        nodes: fc.array(node, { maxLength: 2 }),
        remove: fc.subarray(['src', 's1', 'out']),
        params: value,
        spark: value,
      },
      { requiredKeys: ['nodes'] },
    );
    await fc.assert(
      fc.asyncProperty(change, async (given) => {
        const { accepted, failure } = await exchange(JOB, Array(3).fill(block(given)));
        expect(accepted === undefined ? typeof failure : parseJob(accepted).syntaxErrors).toEqual(
          accepted === undefined ? 'string' : [],
        );
      }),
      { seed: 8, numRuns: 60 },
    );
  });
});

describe('the prompt', () => {
  test('describes every node type and rule, and the options of the formats at hand', () => {
    const guide = catalogGuide('Read from Postgres');
    for (const name of [...ENTRIES.map(({ type }) => `### ${type}\n`), ...RULES.map(({ rule }) => `\n- ${rule}: `)])
      expect(guide).toContain(name);
    expect(guide).toContain('partitionColumn');
    expect(guide).not.toContain('sfWarehouse');
  });

  test('drops old turns to fit a small model, and refuses a job that cannot fit', async () => {
    const history = ['old', 'recent'].flatMap((age) => [
      { role: 'user' as const, text: `An ${age} question` },
      { role: 'assistant' as const, text: 'x'.repeat(age === 'old' ? 30_000 : 9) },
    ]);
    const { all } = await exchange(JOB, ['Yes.'], { history, selection: ['s1'], around: { maxInputTokens: 14_000 } });
    expect(all).toMatch(/recent question[^]*src, s1, s1.rest, out: id int[^]*selected: s1/);
    expect(all).not.toContain('old question');
    await expect(exchange(JOB, [], { around: { maxInputTokens: 2_000 } })).rejects.toThrow('too large');
  });

  test('is not sent for a file that is broken', async () => {
    await expect(exchange('{', [])).rejects.toThrow('Fix its text');
  });
});
