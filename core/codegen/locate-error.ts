import { fieldsOf } from '../catalog/catalog';
import { shapedValues } from '../metamodel/walk';
import { Graph } from '../model/graph';
import type { Job, JobNode } from '../model/job';
import { asObject, asText } from '../syntax/json';
import type { RunError } from '../run/events';
import { quoteName } from '../syntax/sql/quote';
import type { ErrorLocation, Script } from './script';

/** Finds the node, and where it can the field and the word, behind a failed run. `job` is the one that was compiled. */
export function locateError(job: Job, script: Script, error: RunError): ErrorLocation | undefined {
  const graph = new Graph(job.nodes);
  const blamed = graph.node(error.node ?? script.nodeAtLine[error.line ?? 0]);
  const own = blamed && error.field ? { node: blamed.id, path: [error.field] } : undefined;
  // Spark evaluates a transform's SQL only when a later node asks for rows, so the fault may lie upstream.
  const suspects = (blamed ? graph.upstreamOf([blamed]) : graph.order).filter((node) => !node.muted).reverse();
  const found = own ?? findFragment(suspects, error.fragment ?? '') ?? (blamed && { node: blamed.id, path: [] });
  const include = graph.node(found?.node)?.includedBy;
  return include ? { node: include, path: ['path'] } : found;
}

function findFragment(suspects: JobNode[], fragment: string): ErrorLocation | undefined {
  const pattern = patternFor(fragment);
  for (const node of pattern ? suspects : []) {
    const casts = node.type === 'cast' ? Object.keys(asObject(node.values.columns)) : [];
    const cast = casts.find((name) => fragment.startsWith(`CAST(${quoteName(name)} AS `));
    if (cast !== undefined) return { node: node.id, path: ['columns', cast] };
    for (const { shape, path, value, isKey } of shapedValues(fieldsOf(node.values), node.values)) {
      const match = shape.kind === 'sql' || shape.kind === 'column' ? pattern?.exec(asText(value)) : undefined;
      if (!match) continue;
      return {
        node: node.id,
        path,
        word: isKey ? undefined : { start: match.index, end: match.index + match[0].length },
      };
    }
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
