import { expect, test } from 'vitest';
import { readNode } from '../../../core/model/job';
import type { Bridge } from '../../../webview/editor/bridge';
import { JOB_LANGUAGE } from '../../../webview/job-state/document';
import { faceOf } from '../../../webview/job-state/face';
import { initialJobState, type JobState } from '../../../webview/job-state/store';

const A = { id: 'a', type: 'source' };
const step = (id: string, input: string) => ({ id, type: 'filter', input });

function positionsAfter(...jobs: object[]) {
  const host = { remembered: () => undefined } as unknown as Bridge;
  const read = (last: JobState, job: object): JobState => {
    const text = JSON.stringify({ version: 1, ...job });
    return { ...last, ...JOB_LANGUAGE.read(last, text), text };
  };
  return Object.fromEntries(jobs.reduce(read, initialJobState(host)).positions);
}

test('nodes with no saved position stay put while the text changes around them', () => {
  const first = { nodes: [A, step('b', 'a')] };
  const grown = (id: string) => ({ nodes: [A, step(id, 'a'), step('d', id), step('b', 'a')] });
  expect(positionsAfter(grown('c'))).toMatchObject({ b: [280, 110], c: [280, 0] });
  expect(positionsAfter(first, grown('c'))).toMatchObject({ b: [280, 0], c: [280, 110] });
  expect(positionsAfter(first, grown('c'), grown('cc'))).toMatchObject({ b: [280, 0], cc: [280, 110], d: [560, 110] });
});

test('a node follows its link, and one that loses its saved position goes back', () => {
  const nodes = [A, step('b', 'a')];
  expect(positionsAfter({ nodes }, { nodes: [A, step('c', 'a'), step('b', 'c')] }).b).toEqual([560, 0]);
  expect(positionsAfter({ nodes, layout: { a: [0, 0], b: [9, 900] } }, { nodes }).b).toEqual([280, 0]);
});

test.each([
  [{ id: 'orders', type: 'source', path: 'in/x.csv' }, 'orders', 'Source'],
  [{ id: 'source_2', type: 'source', path: 'in/shops/*.csv' }, 'shops', 'source_2'],
  [{ id: 'source', type: 'source' }, 'source', ''],
  [{ id: 'big', type: 'filter', label: 'Large orders' }, 'Large orders', 'big'],
  [{ id: 'not_null', type: 'rule', rule: 'not_null' }, 'not_null', ''],
  [{ id: 'memo', type: 'note' }, 'Note', ''],
])('the card of %j is titled %s', (values, title, name) => {
  expect(faceOf(readNode(values, 0))).toMatchObject({ title, name });
});
