import { fieldsOf } from '../catalog/catalog';
import { shapedValues } from '../metamodel/walk';
import type { Job, JobNode } from '../model/job';
import type { RunError } from '../run/events';
import { asText } from '../syntax/json';
import type { ErrorLocation } from './script';

/** The place in `job` of the node and field that the script blames, down to the word where Spark names one. */
export function locateError(job: Job, error: RunError): ErrorLocation | undefined {
  const node = job.nodes.find(({ id }) => id === error.node);
  if (!node) return undefined;
  if (node.includedBy) return { node: node.includedBy, path: ['path'] };
  const path = error.path ?? (error.field ? [error.field] : []);
  return findWord(node, path, error.fragment ?? '') ?? { node: node.id, path };
}

function findWord(node: JobNode, within: ErrorLocation['path'], fragment: string): ErrorLocation | undefined {
  const pattern = patternFor(fragment);
  for (const { shape, path, value, isKey } of shapedValues(fieldsOf(node.values), node.values)) {
    const isCandidate =
      (shape.kind === 'sql' || shape.kind === 'column') && within.every((key, at) => path[at] === key);
    const match = isCandidate && pattern?.exec(asText(value));
    if (!match) continue;
    return {
      node: node.id,
      path,
      word: isKey ? undefined : { start: match.index, end: match.index + match[0].length },
    };
  }
  return undefined;
}

/** Matches the fragment as whole words, in any letter case, with or without backticks. */
function patternFor(fragment: string): RegExp | undefined {
  const pieces = fragment.trim().split('`').filter(Boolean);
  if (pieces.length === 0) return undefined;
  const body = pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('`?');
  return new RegExp(
    `${/^\w/.test(pieces[0] ?? '') ? '(?<!\\w)' : ''}${body}${/\w$/.test(pieces.at(-1) ?? '') ? '(?!\\w)' : ''}`,
    'i',
  );
}
