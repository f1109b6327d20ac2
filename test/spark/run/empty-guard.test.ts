import { expect, it } from 'vitest';
import { runJob, scratchFolder } from '../../support/spark';
import { destination, ending, ids, job, lines, rules, sideOutput, source, type Node } from './jobs';

const OLD = lines([{ id: 9 }]);
const IN = source('id INT');
const list = (fields: Node = {}) => source('id INT', { id: 'list', path: 'empty.json', ...fields });
const joined = (how: string): Node => ({ id: 'joined', type: 'join', input: 'in', with: 'list', on: ['id'], how });
const counted = { id: 'count', type: 'group_by', agg: ['count(*) AS id'] };
const noneValid = { id: 'screen', type: 'validate_schema', rules: [{ field: 'id', type: 'uuid' }] };
const TOO_LOW = { rule: 'range', column: 'id', min: 5 };
const query = (join: string): Node => ({
  id: 'query',
  type: 'sql',
  inputs: { listed: 'list' },
  query: `SELECT id FROM _df ${join} listed USING (id)`,
});
const out = destination('out');

it.each<[string, Node[], RegExp, number[]]>([
  ['an empty lookup, though a total hides it', [IN, list(), joined('inner'), counted, out], /list has no rows/, [9]],
  ['an empty lookup that is allowed', [IN, list({ allow_empty: true }), joined('semi'), out], /^succeeded/, []],
  ['one empty half', [IN, list(), { id: 'both', type: 'concat', with: 'list' }, out], /list has no rows/, [9]],
  ['an empty list of exclusions', [IN, list(), joined('anti'), out], /^succeeded/, [1]],
  [
    "a clean day's rejects, beside an empty list of exclusions",
    [IN, list(), joined('anti'), { id: 'bad', type: 'filter', condition: 'id < 0' }, out],
    /^succeeded/,
    [],
  ],
  ['an empty lookup in a query', [IN, list(), query('JOIN'), out], /list has no rows/, [9]],
  ['an empty list of exclusions in a query', [IN, list(), query('ANTI JOIN'), out], /^succeeded/, [1]],
  [
    'a check that no row passes',
    [IN, { id: 'ok', type: 'check', rules: [TOO_LOW] }, out],
    /No row was valid at ok/,
    [9],
  ],
  ['a batch with no valid row', [IN, noneValid, out], /No row was valid at screen/, [9]],
  ['no batch at all, where that is allowed', [list({ allow_empty: true }), noneValid, out], /^succeeded/, []],
  [
    'a quarantine with no valid row',
    [IN, ...rules(TOO_LOW), destination('all'), sideOutput('quarantine_valid', { path: 'out/out' })],
    /No row was valid at quarantine_valid/,
    [9],
  ],
])('judges an overwrite after %s', async (_, nodes, outcome, left) => {
  const folder = scratchFolder({ 'in.json': lines([{ id: 1 }]), 'empty.json': '', 'out/out/part-0.json': OLD });
  expect(ending(await runJob(folder, job(nodes, { on_failure: 'warn' })))).toMatch(outcome);
  expect(ids(folder, 'out')).toEqual(left);
});
