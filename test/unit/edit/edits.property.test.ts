import fc from 'fast-check';
import type { Node } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { clipboardText } from '../../../core/edit/clipboard';
import { editsFor } from '../../../core/edit/edits';
import type { Intent } from '../../../core/model/intent';
import { applyTextEdits } from '../../../core/edit/pieces';
import { parseJob } from '../../../core/model/job';
import {
  asList,
  asObject,
  isObject,
  valueAt,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../../../core/syntax/json';
import { keyTreeAt, treeAt, type Span } from '../../../core/syntax/json-document';
import { commentsOf, habits, messyText } from './messy-text';
import { expectedAfter, nodesOf } from './model';

const scalar = fc.constantFrom<Json>('', 'a', 'say "hi"\n', 'http://x/*', 'é😀', 'é😁', 0, -1.5, true, null);
const key = fc.constantFrom('x', 'y', 'a b', 'z"');
const { value } = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  ),
}));

const job = fc
  .array(fc.record({ isJoin: fc.boolean(), input: fc.nat(), second: fc.nat(), extra: value }), {
    minLength: 2,
    maxLength: 6,
  })
  .chain((steps) =>
    fc.record({ unknown: value, placed: fc.nat(steps.length) }).map(({ unknown, placed }): JsonObject => ({
      version: 1,
      x_unknown: unknown,
      nodes: steps.map(({ isJoin, input, second, extra }, index) => ({
        id: `n${index}`,
        type: index === 0 ? 'source' : isJoin ? 'join' : 'from_the_future',
        ...(index > 0 && { input: `n${input % index}` }),
        ...(index > 0 && isJoin && { with: `n${second % index}` }),
        x_extra: extra,
      })),
      ...(placed > 0 && {
        layout: Object.fromEntries(steps.slice(0, placed).map((_, index) => [`n${index}`, [index, 0]])),
      }),
    })),
  );

const choice = fc.record({ kind: fc.nat(), a: fc.nat(), b: fc.nat(), flag: fc.boolean(), value });
type Choice = typeof choice extends fc.Arbitrary<infer Value> ? Value : never;

function pathsIn(root: Json | undefined, path: JsonPath): JsonPath[] {
  if (root === undefined) return [];
  if (root === null || typeof root !== 'object') return [path];
  const keys = Array.isArray(root) ? [...root.keys()] : Object.keys(root);
  return [path, ...keys.flatMap((name) => pathsIn(valueAt(root, [name]), [...path, name]))];
}

/** An intent that makes sense for the job as it is now. */
function intentFor(current: JsonObject, { kind, a, b, flag, value }: Choice, serial: number): Intent {
  const nodes = nodesOf(current);
  const fresh = `new${serial}`;
  const values = nodes[a % nodes.length];
  if (!values) return { kind: 'add', nodes: [{ values: { id: fresh, type: 'filter' } }] };
  const [id, other] = [String(values.id), String(nodes[b % nodes.length]?.id)];
  const handle = flag ? 'input' : 'with';
  const paths = pathsIn(values.x_extra, ['x_extra']);
  const path = paths[b % paths.length] ?? ['x_extra'];
  const [target, parent] = [valueAt(values, path), valueAt(values, path.slice(0, -1))];
  const options: (Intent | false)[] = [
    { kind: 'set', node: id, path, value },
    { kind: 'set', node: id, path: [fresh], value, after: flag ? 'type' : undefined },
    { kind: 'set', path: [fresh], value },
    { kind: 'remove', node: id, path },
    Array.isArray(target) && { kind: 'insert', node: id, path: [...path, a % (target.length + 1)], value },
    Array.isArray(parent) && { kind: 'reorder', node: id, path, to: a % parent.length },
    isObject(parent) && path.length > 1 && { kind: 'renameKey', node: id, path, to: fresh },
    { kind: 'add', nodes: [{ values: { id: fresh, type: 'filter', input: id, x_extra: value }, position: [1, 2] }] },
    { kind: 'delete', ids: [id, other], heal: flag },
    { kind: 'connect', from: other, to: id, handle },
    { kind: 'disconnect', to: id, handle },
    { kind: 'splice', id, to: other, handle },
    { kind: 'move', positions: [[id, [a % 999, b % 999]]] },
    { kind: 'rename', id, to: fresh },
    { kind: 'mute', ids: [id, other], muted: flag },
  ];
  const possible = options.filter((option) => option !== false);
  return possible[kind % possible.length] as Intent;
}

function edited(text: string, intents: Intent[]): string | undefined {
  const result = editsFor(text, intents);
  if (!result.ok) return undefined;
  result.edits.forEach(({ offset }, index) => {
    const previous = result.edits[index - 1];
    if (previous) expect(offset).toBeGreaterThan(previous.offset + previous.length);
  });
  return applyTextEdits(text, result.edits);
}

const slice = (text: string, span: Span | undefined): string =>
  span ? text.slice(span.offset, span.offset + span.length) : '';

/** An object in a list, with what lies between it and its neighbours. Any other value, alone. */
function withOwnComments(text: string, tree: Node | undefined): string {
  const list = tree?.type === 'object' && tree.parent?.type === 'array' ? tree.parent : undefined;
  if (!tree || !list?.children) return slice(text, tree);
  const index = list.children.indexOf(tree);
  const [previous, next] = [list.children[index - 1], list.children[index + 1]];
  const start = text.indexOf('\n', previous ? previous.offset + previous.length : list.offset);
  const [end, lineEnd] = [next?.offset ?? list.offset + list.length, text.indexOf('\n', tree.offset + tree.length)];
  return text.slice(start < 0 ? tree.offset : Math.min(start, tree.offset), lineEnd < 0 ? end : Math.min(end, lineEnd));
}

/** The values that an intent may take comments away with. */
function replacedPaths(current: JsonObject, intent: Intent): JsonPath[] {
  const pathOf = (id: string | undefined): JsonPath => ['nodes', nodesOf(current).findIndex((node) => node.id === id)];
  if (intent.kind === 'delete') return intent.ids.flatMap((id) => [pathOf(id), ['layout', id]]);
  return intent.kind === 'set' || intent.kind === 'remove' ? [[...pathOf(intent.node), ...intent.path]] : [];
}

function expectOnlyIntendedChanges(before: string, after: string, intent: Intent): void {
  const [old, now] = [parseJob(before), parseJob(after)];
  const [oldJob, newJob] = [asObject(old.value), asObject(now.value)];
  expect(now.syntaxErrors).toEqual([]);
  expect(newJob).toEqual(expectedAfter(oldJob, intent));

  const mayGo = replacedPaths(oldJob, intent).flatMap((path) =>
    commentsOf(withOwnComments(before, treeAt(old.tree, path))),
  );
  const staying = (text: string): string[] => commentsOf(text).filter((comment) => !mayGo.includes(comment));
  if (intent.kind === 'reorder') expect(staying(after).sort()).toEqual(staying(before).sort());
  else expect(staying(after)).toEqual(staying(before));

  const expectSameText = (oldPath: JsonPath, newPath: JsonPath): void => {
    const [was, is] = [valueAt(oldJob, oldPath), valueAt(newJob, newPath)];
    if (was === undefined || is === undefined) return;
    if (JSON.stringify(was) === JSON.stringify(is)) {
      if (intent.kind !== 'reorder')
        expect(slice(after, treeAt(now.tree, newPath))).toBe(slice(before, treeAt(old.tree, oldPath)));
      expect(slice(after, keyTreeAt(now.tree, newPath))).toBe(slice(before, keyTreeAt(old.tree, oldPath)));
    } else if (isObject(was) && isObject(is)) {
      const shared = Object.keys(was).filter((name) => name in is);
      expect(Object.keys(is).filter((name) => name in was)).toEqual(shared);
      for (const name of shared) expectSameText([...oldPath, name], [...newPath, name]);
    }
  };
  expectSameText([], []);
  nodesOf(oldJob).forEach(({ id }, index) =>
    expectSameText(['nodes', index], ['nodes', nodesOf(newJob).findIndex((node) => node.id === id)]),
  );
}

test('random edits change only the intended text, one by one or all at once', () => {
  let applied = 0;
  fc.assert(
    fc.property(job, habits, fc.array(choice, { minLength: 1, maxLength: 8 }), (start, style, choices) => {
      const original = messyText(start, style);
      const intents: Intent[] = [];
      let text = original;
      choices.forEach((next, serial) => {
        const intent = intentFor(asObject(parseJob(text).value), next, serial);
        const after = edited(text, [intent]);
        if (after === undefined) return expect(['connect', 'splice']).toContain(intent.kind);
        expectOnlyIntendedChanges(text, after, intent);
        intents.push(intent);
        text = after;
      });
      applied += intents.length;
      expect(new Set(text.match(/\r?\n|\r/g))).toEqual(new Set([style.eol]));
      expect(text).not.toMatch(style.unit === '\t' ? /^\t* +\S/m : /^ *\t/m);
      // The page applies keystrokes one by one and the host a word at a time.
      expect(parseJob(edited(original, intents) ?? '').value).toEqual(parseJob(text).value);
      expect(commentsOf(edited(original, intents) ?? '').sort()).toEqual(commentsOf(text).sort());
    }),
    { seed: 5, numRuns: 400 },
  );
  expect(applied).toBeGreaterThan(1_000);
});

test('duplicating and pasting only add text, and copies link to copies', () => {
  fc.assert(
    fc.property(job, habits, fc.boolean(), (start, style, pastes) => {
      const text = messyText(start, style);
      const { job: before } = parseJob(text);
      const ids = before.nodes.map(({ id }) => id);
      const result = editsFor(text, [
        pastes ? { kind: 'paste', text: clipboardText(parseJob(text), ids) } : { kind: 'duplicate', ids },
      ]);
      if (!result.ok) throw new Error(result.reason);
      const inside = before.nodes.flatMap(({ index }) =>
        commentsOf(slice(text, treeAt(parseJob(text).tree, ['nodes', index]))),
      );
      const around = before.nodes.flatMap(({ index }) =>
        commentsOf(withOwnComments(text, treeAt(parseJob(text).tree, ['nodes', index]))),
      );
      const added = commentsOf(result.edits.map(({ content }) => content).join(' '));
      expect(added.filter((comment) => inside.includes(comment))).toEqual(inside);
      expect(around).toEqual(expect.arrayContaining(added));
      expect(result.edits.filter((edit) => slice(text, edit).trim() !== '')).toEqual([]);
      const copies = asList(asObject(parseJob(applyTextEdits(text, result.edits)).value).nodes).slice(ids.length);
      expect(copies).toEqual(JSON.parse(JSON.stringify(start.nodes).replace(/"(n\d)"/g, '"$1_2"')));
    }),
    { seed: 5, numRuns: 100 },
  );
});
