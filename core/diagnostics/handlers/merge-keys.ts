import { modeOf } from '../../catalog/io/destination';
import { isKeyed } from '../../catalog/io/merge-fields';
import { uniqueKeysOf } from '../../analysis/rows/unique-keys';
import { isBlank } from '../../metamodel/shapes';
import { joinKeys } from '../../catalog/transforms/join';
import type { Intent } from '../../model/intent';
import type { JobNode } from '../../model/job';
import { asObject, asTexts, type Json } from '../../syntax/json';
import { removeValue, setValue } from '../framework/fixes';
import type { JobContext, Writer } from '../context/job-context';
import { locate } from '../../syntax/locate';
import { isMuted } from '../../analysis/muted';
import type { Fix } from '../framework/problem';
import type { Report, Diagnostic } from '../framework/diagnostic';

const MAX_LIKELY_KEYS = 4;

export const mergeKeys: Diagnostic<JobContext> = {
  code: 'merge-keys',
  severity: 'error',
  help: 'A merge or a history has no `merge_keys`, or has them under `options`; or a destination has keys but no `mode`, and so would be overwritten.',
  fixHelp:
    'Offers the likely keys: those of a `unique` rule, a `drop_duplicates`, a `keep_latest`, a `group_by` or a join, and columns named like an id. Otherwise adds the field and takes you to it. Moves keys out of `options`.',
  isLocal: true,
  *diagnose(context) {
    for (const writer of context.writers) {
      const { owner, path, values } = writer;
      const place = { owner, path: [...path, 'merge_keys'] };
      const option = ['merge_keys', 'merge_condition'].find((key) => key in asObject(values.options));
      if (option) {
        yield underOptions(writer, option);
      } else if (isKeyed(modeOf(values)) && isBlank(values.merge_keys)) {
        const span = locate(context.json, [
          'nodes',
          owner.index,
          ...path,
          'merge_keys' in values ? 'merge_keys' : 'mode',
        ]);
        const fixes = [
          ...likelyKeys(context, writer).map(([keys, reason]) => keysFix(writer, keys, reason)),
          keysFix(writer, []),
        ];
        const message = `A ${modeOf(values)} needs "merge_keys": the columns that identify a row.`;
        yield { ...place, span, message, fixes };
      } else if (values.mode === undefined && !isBlank(values.merge_keys)) {
        const fixes = [
          setValue('Set the mode to merge', { owner, path: [...path, 'mode'] }, 'merge'),
          removeValue('Remove the keys', place),
        ];
        yield {
          ...place,
          inKey: true,
          message: 'There are merge keys but no "mode", so the data would be overwritten. Set the mode to merge.',
          fixes,
        };
      }
    }
  },
};

function keysFix({ owner, path }: Writer, keys: string[], reason?: string): Fix {
  const place = { node: owner.id, path: [...path, 'merge_keys'] };
  const intents: Intent[] = [{ kind: 'set', ...place, value: keys, after: 'mode' }];
  return reason
    ? { title: `Merge on ${keys.join(', ')} (${reason})`, intents }
    : { title: 'Add merge_keys', intents, goTo: place };
}

function underOptions({ owner, path, values }: Writer, first: string): Report {
  const { merge_keys: keys, merge_condition: condition, ...others } = asObject(values.options);
  const node = owner.id;
  const move = (key: string, value: Json | undefined): Intent[] =>
    value === undefined
      ? []
      : [
          ...(isBlank(values[key]) ? [{ kind: 'set' as const, node, path: [...path, key], value, after: 'mode' }] : []),
          { kind: 'remove', node, path: [...path, 'options', key] },
        ];
  const names = typeof keys === 'string' ? keys.split(',').map((name) => name.trim()) : keys;
  const intents = [...move('merge_condition', condition), ...move('merge_keys', names)];
  if (isBlank(others)) intents.push({ kind: 'remove', node, path: [...path, 'options'] });
  return {
    owner,
    path: [...path, 'options', first],
    inKey: true,
    message: `"${first}" is a field of the destination, not an option. Move it out of "options".`,
    fixes: [{ title: `Move ${first} out of options`, intents }],
  };
}

/** Keys, each with the reason to think so, the likeliest first. */
function likelyKeys({ graph, columns }: JobContext, { owner, values }: Writer): [keys: string[], reason: string][] {
  const above = graph
    .mainChain(owner)
    .toReversed()
    .filter((node) => !isMuted(node));
  const from = (keysOf: (node: JobNode) => string[][]): [string[], string][] =>
    above.flatMap((node) =>
      keysOf(node).map((keys): [string[], string] => [keys, `as in "${node.includedBy ?? node.id}"`]),
    );
  const input = columns.nodes.get(owner)?.input;
  const written = isBlank(values.columns) ? (input?.columns.map(({ name }) => name) ?? []) : asTexts(values.columns);
  const isKnown = !isBlank(values.columns) || input?.complete === true;
  const named = (pattern: RegExp): [string[], string][] =>
    written.filter((name) => pattern.test(name)).map((name) => [[name], 'named like a key']);
  // A plain `id` says more about a row than a key by which it was joined.
  const ranked = [
    ...from(uniqueKeysOf),
    ...named(/^(id|key|uuid)$/i),
    ...from((node) => (node.type === 'join' ? [joinKeys(node.values) ?? []] : [])),
    ...named(/_(id|key|uuid|ID|KEY)$|[a-z]I[dD]$/),
  ];
  const present = new Set(written.map((name) => name.toLowerCase()));
  const offered = new Map<string, [string[], string]>();
  for (const [keys, reason] of ranked) {
    const isWritten = keys.length > 0 && (!isKnown || keys.every((key) => present.has(key.toLowerCase())));
    if (isWritten && !offered.has(keys.join())) offered.set(keys.join(), [keys, reason]);
  }
  return [...offered.values()].slice(0, MAX_LIKELY_KEYS);
}
