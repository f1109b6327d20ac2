import path from 'node:path';
import { expect, it } from 'vitest';
import { describeInMatrix, runJob, scratchFolder } from '../../support/spark';
import { destination, ending, ids, job, lines, snapshot, source, type Node } from './jobs';

const GOOD = { name: 'Ana', age: '30', member: 'true', born: '1996-02-29', tx: '123e4567-e89b-12d3-a456-426614174000' };
const CHANGES = [
  {},
  { age: null, member: null, born: null, tx: null },
  { age: ' 1.2e2', member: 'No', born: '1996-02-29 10:00:00' },
  { name: null },
  { name: 'Maria', age: '121' },
  { age: '12D' },
  { age: '-1', member: 'maybe' },
  { born: '1997-02-29' },
  { born: '1997', tx: '123' },
];
const INPUT = { 'in.json': lines(CHANGES.map((change, id) => ({ id, ...GOOD, ...change }))) };
const IN = source('id INT, name STRING, age STRING, member STRING, born STRING, tx STRING');

const validate = (id: string, onError: string): Node => ({
  id,
  type: 'validate_schema',
  input: 'in',
  on_error: onError,
  rules: [
    { field: 'name', type: 'string', required: true, max_length: 4 },
    { field: 'age', type: 'number', min_value: 0, max_value: 120 },
    { field: 'member', type: 'boolean' },
    { field: 'born', type: 'date' },
    { field: 'tx', type: 'uuid' },
  ],
});

const gate = (mustBe: string): Node => ({
  id: 'gate',
  type: 'quality_gate',
  rules: [
    { rule: 'missing_percent', column: 'name', must_be: mustBe, warn: '0' },
    { rule: 'unique', column: 'id' },
  ],
});

describeInMatrix('checks inside the graph', (on) => {
  it('count offenders by field, whether they are dropped or kept, and pass a whole batch', async () => {
    const folder = scratchFolder(INPUT);
    const nodes = [
      IN,
      validate('drop', 'drop'),
      destination('clean'),
      validate('keep', 'ignore'),
      gate('< 20%'),
      destination('all'),
    ];
    const result = await runJob(folder, job(nodes), { on, samples: true });
    expect(ending(result)).toBe('succeeded');
    const counts = { rows: 6, fields: { name: 2, age: 3, member: 1, born: 2, tx: 1 } };
    expect(result.offenders).toMatchObject([
      { node: 'drop', ...counts },
      { node: 'keep', ...counts },
    ]);
    expect(result.rules.map((rule) => rule.severity)).toEqual(['warn', 'pass']);
    expect(result.failingRows[0]?.sample.rows.find((row) => row[0] === 4)?.at(-1)).toEqual(['name', 'age']);
    expect([ids(folder, 'clean'), ids(folder, 'all').length]).toEqual([[0, 1, 2], CHANGES.length]);
  });

  it.each([
    [validate('strict', 'fail'), /^6 rows broke the schema, in name \(2\), age \(3\)/],
    [gate('< 5%'), /^1 of 2 rules failed, so the gate gate blocked the batch/],
  ])('block every branch, before the step that they guard can fail', async (check, message) => {
    const folder = scratchFolder(INPUT);
    const cast = { id: 'cast', type: 'cast', columns: { age: 'int' } };
    const { error } = await runJob(folder, job([IN, destination('raw'), check, cast, destination('main')]), { on });
    expect(error).toMatchObject({ node: check.id, message: expect.stringMatching(message) as string });
    expect(snapshot(path.join(folder, 'out'))).toEqual({});
  });
});
