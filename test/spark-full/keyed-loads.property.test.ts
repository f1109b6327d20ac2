/** Each key is a story of its own, so that a few loads of one table hold hundreds of them. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { sortedRows } from '../support/jobs';
import { playLoads, type Load } from '../support/keyed-loads';
import { ENGINES } from '../support/spark';

type Change = { id: number | null; seq: number; city: string | null; phone: string | null; op: string };

const KEYS = 400;
const BATCHES = 4;
const schema = 'id INT, seq INT, city STRING, phone STRING, op STRING';
const columns = ['id', 'seq', 'city', 'phone'];

const values = fc.record({ city: fc.constantFrom('Natal', 'Natal', null), phone: fc.constantFrom('a', 'b', null) });
const batchNumber = fc.nat(BATCHES - 1);

/** A key's changes, each with the batches that deliver it. */
const story = fc.uniqueArray(
  fc.record({
    seq: fc.nat(12),
    op: fc.constantFrom('U', 'U', 'U', 'D'),
    values,
    batches: fc.array(batchNumber, { minLength: 1, maxLength: 2 }),
  }),
  { selector: ({ seq }) => seq, maxLength: 9 },
);

const sampled = <T>(arbitrary: fc.Arbitrary<T>): [number | null, T][] =>
  fc.sample(arbitrary, { seed: 16, numRuns: KEYS, unbiased: true }).map((each, id) => [id || null, each]);

const deliveries = sampled(story).flatMap(([id, changes]) =>
  changes.flatMap(({ values, batches, ...rest }) => batches.map((at) => ({ at, change: { id, ...values, ...rest } }))),
);
const batch = (number: number): Change[] => deliveries.filter(({ at }) => at === number).map(({ change }) => change);

/** A snapshot for each day. A key that one lacks counts as deleted on that day. */
const days = sampled(fc.array(fc.option(values, { freq: 3 }), { minLength: BATCHES, maxLength: BATCHES }));
const day = (seq: number): Change[] =>
  days.map(([id, states]) => ({ id, seq, city: null, phone: null, ...states[seq], op: states[seq] ? 'U' : 'D' }));

function inOrder(changes: Change[]): Change[][] {
  return [...new Set(changes.map(({ id }) => id))].map((key) => {
    const bySequence = new Map(changes.filter(({ id }) => id === key).map((change) => [change.seq, change]));
    return [...bySequence.values()].sort((left, right) => left.seq - right.seq);
  });
}

const written = ({ id, seq, city, phone }: Change): JsonObject => ({ id, seq, city, phone });

const REFERENCE: Record<string, (changes: Change[]) => JsonObject[]> = {
  merge: (changes) =>
    inOrder(changes)
      .flatMap((own) => own.slice(-1))
      .filter(({ op }) => op !== 'D')
      .map(written),
  history: (changes) =>
    inOrder(changes).flatMap((own) => {
      const versions: JsonObject[] = [];
      for (const change of own) {
        const open = versions.find((version) => version.is_current);
        if (open && change.op !== 'D' && open.city === change.city) Object.assign(open, written(change));
        else {
          if (open) Object.assign(open, { valid_to: change.seq, is_current: false });
          if (change.op !== 'D')
            versions.push({ ...written(change), valid_from: change.seq, valid_to: null, is_current: true });
        }
      }
      return versions;
    }),
};

// The logic is the same for both formats, and Iceberg commits in half the time. The two modes run at once.
describe.concurrent.each(Object.entries(REFERENCE))('random changes', (mode, reference) => {
  const on = (mode === 'merge' && ENGINES.at(-1)) || 'classic';
  describe(`in a ${mode} on ${on} Spark`, { concurrent: false }, () => {
    const track = mode === 'history' ? ['city'] : [];
    const to = { format: 'iceberg', path: 'lake', mode, merge_keys: ['id'], sequence_by: 'seq', columns, track };

    test('end as in the reference, however they are cut, repeated and killed', async () => {
      const load = (number: number): Load => ({ to: { ...to, delete_when: "op = 'D'" }, schema, rows: batch(number) });
      const betweenCommits = { ...load(2), killedAt: 2 };
      const loads = [load(0), load(1), betweenCommits, load(3), load(2), load(1)];
      const outcomes = await playLoads(loads, on);
      const tables = outcomes.map(({ rows }) => sortedRows(rows));
      const after = (...numbers: number[]): JsonObject[] => sortedRows(reference(numbers.flatMap(batch)));

      expect(outcomes.map(({ error }) => error ?? '')).toEqual(['', '', 'killed', '', '', '']);
      expect(tables.slice(0, 3)).toEqual([after(0), after(0, 1), after(0, 1)]);
      expect(tables.slice(4)).toEqual([after(0, 1, 2, 3), after(0, 1, 2, 3)]);
    });

    test('end as in the reference, where they come as shuffled snapshots', async () => {
      const order = [1, 3, 0, 2];
      const loads = order.map((seq) => ({
        to: { ...to, delete_missing: true },
        schema,
        rows: day(seq).filter(({ op }) => op !== 'D'),
      }));
      expect((await playLoads(loads, on)).map(({ rows }) => sortedRows(rows))).toEqual(
        order.map((_, at) => sortedRows(reference(order.slice(0, at + 1).flatMap(day)))),
      );
    });
  });
});
