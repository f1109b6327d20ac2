import { expect, it } from 'vitest';
import { describeOnEngines, runJob, scratchFolder } from '../../support/spark';
import { destination, job, lines, rules, source, type Node } from './jobs';

const INPUT = { 'in.json': lines([{ amount: 10, txt: 'ten', good: '31.01.2026', none: 0 }]) };
const PARAMS = { parts: { type: 'integer', default: 0 }, min: { type: 'integer', default: 5 } };
const BAD_DATE = "to_date(txt, 'dd.MM.yyyy')";
const GOOD_DATE = "to_date(good, 'dd.MM.yyyy')";

const column = (id: string, expression: string, name = id): Node => ({
  id,
  type: 'with_column',
  column: name,
  expression,
});

const FAULTS: Record<string, { nodes: Node[]; path: (string | number)[]; word?: string }> = {
  'a division by a parameter': { nodes: [column('bad', 'amount / {parts}')], path: ['expression'] },
  'a filter with a parameter': {
    nodes: [{ id: 'bad', type: 'filter', condition: 'txt > {min}' }],
    path: ['condition'],
  },
  'a text that a later node shares': {
    nodes: [column('bad', 'amount / none'), column('fine', '1', 'none'), column('later', 'amount / none')],
    path: ['expression'],
    word: 'amount / none',
  },
  'a date that cannot be read, before a rule': {
    nodes: [column('fine', GOOD_DATE), column('bad', BAD_DATE), ...rules({ rule: 'not_null', column: 'bad' })],
    path: ['expression'],
  },
  'a date among columns that share one call': {
    nodes: [column('a', '1'), column('b', GOOD_DATE), column('bad', BAD_DATE), column('d', 'amount + 1')],
    path: ['expression'],
  },
  'a date among a select’s items': {
    nodes: [{ id: 'bad', type: 'select', columns: ['amount', `${GOOD_DATE} AS a`, `${BAD_DATE} AS b`] }],
    path: ['columns', 2],
  },
  'a cast': {
    nodes: [{ id: 'bad', type: 'cast', columns: { amount: 'double', txt: 'int' } }],
    path: ['columns', 'txt'],
  },
  'a line of a query': {
    nodes: [
      { id: 'bad', type: 'sql', query: 'SELECT txt,\n\n  amount % none AS n\nFROM _df' },
      column('after', 'n + 1'),
    ],
    path: ['query'],
    word: 'amount % none',
  },
  'a column that a sort lacks': {
    nodes: [{ id: 'bad', type: 'sort', columns: ['amount', 'colour'] }, column('after', 'amount + 1')],
    path: ['columns', 1],
    word: 'colour',
  },
};

describeOnEngines('a failure in Spark', (on) => {
  it.each(Object.entries(FAULTS))('leads to its own node and field: %s', async (_, { nodes, path, word }) => {
    const all = [source('amount INT, txt STRING, good STRING, none INT'), ...nodes, destination('main')];
    const { error } = await runJob(scratchFolder(INPUT), job(all, { params: PARAMS }), { on, force: true });
    expect(error?.location, error?.message).toMatchObject({ node: 'bad', path });
    expect(error?.message).not.toMatch(/\n\n|line \d{3}|org\.apache/);
    const text = path.reduce<unknown>(
      (value, key) => (value as never)[key],
      nodes.find(({ id }) => id === 'bad'),
    );
    const { start = 0, end = 0 } = error?.location?.word ?? {};
    expect(String(text).slice(start, end)).toBe(word ?? '');
  });
});
