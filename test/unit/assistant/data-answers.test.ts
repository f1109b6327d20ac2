import { expect, test } from 'vitest';
import { diffAnswer, failureAnswer, traceAnswer } from '../../../core/assistant/data-answers';
import { withoutColumnNames } from '../../../core/assistant/tool-answers';
import { findColumn } from '../../../core/project/find-column';
import type { TraceStep } from '../../../core/trace/trace';
import { jsonDestination, jsonSource, linked } from '../../support/jobs';
import { Project } from '../../support/projects';

const JOB = JSON.stringify({
  nodes: [{ id: 'live', type: 'filter', condition: "token = 'hunter2swordfish' AND total > 0" }],
});

test('a trace’s values stay apart from its counts, and its secrets out of both', () => {
  const reason = {
    effect: 'dropped',
    rows: 1,
    brief: '',
    message: "Dropped 1 row: token = 'hunter2swordfish' is false.",
    examples: ["name = 'Ada'", "name = 'Bo', password = 'opensesame'"],
  } satisfies TraceStep['reasons'][number];
  const { text, values } = traceAnswer(JOB, [
    { node: 'live', type: 'filter', rows: 0, start: true, reasons: [reason] },
  ]);
  expect(text).toContain('Dropped 1 row');
  expect(text).not.toMatch(/Ada|hunter2/);
  expect(values).toEqual(["live: name = 'Ada'"]);
});

test('a diff names no column that may have come from the data, and keeps its rows apart', () => {
  const column = (name: string) => ({ name, before: 'int', after: 'int', changed: 1 });
  const counts = {
    before: 1,
    after: 1,
    added: 0,
    removed: 0,
    changed: 1,
    keys: [],
    repeatedKeys: 0,
    unrepeatable: [],
    writeChanges: [],
  };
  const rows = [{ before: [41, 5], after: [42, 6], differing: [0, 1] }];
  const data = [{ node: 'out', ...counts, columns: [column('total'), column('Ada')], rows }];
  const diff = { nodes: [], links: [], settings: [] };
  const { text, values } = diffAnswer(JOB, { ref: 'HEAD', commit: '', missing: null, diff, data });
  expect(text).toContain('Column total: changed in 1 row.');
  expect(text).not.toMatch(/Ada|41/);
  expect(values).toEqual(['out, changed: total = 41 → 42, Ada = 5 → 6']);
});

test.each(['job', 'lint', 'cluster', 'secret', 'setup'] as const)(
  'a failure of the kind %s quotes nothing unasked',
  (kind) => {
    expect(failureAnswer(JOB, { kind, message: "The value 'Ada' cannot be cast." }).text).not.toContain('Ada');
  },
);

test('an unknown column’s error lists no other', async () => {
  const nodes = linked(jsonSource('in', { schema: 'Ada INT' }), jsonDestination('people'));
  const { index } = await Project.of({ 'a.job.json': { version: 1, nodes } });
  const asked = Promise.resolve().then(() => findColumn(index, { table: 'people', column: 'zzz' }));
  const message = await asked.catch((error: Error) => error.message);
  expect(message).toContain('Ada');
  expect(withoutColumnNames(String(message))).not.toContain('Ada');
});
