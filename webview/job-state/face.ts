import { entryOf, titleOf } from '../../core/catalog/catalog';
import type { JobNode } from '../../core/model/job';
import { asText, type JsonObject } from '../../core/syntax/json';
import type { Problem } from '../../core/diagnostics/framework/problem';
import type { CardFace } from '../editor/node-card';
import { worstFirst } from '../editor/severity';

/** What a node's card says. Its title is what tells it from others of its type. */
export function faceOf({ id, type, muted, values }: JobNode, problems: readonly Problem[] = []): CardFace {
  const entry = entryOf(type);
  const sorted = worstFirst(problems);
  const kind = titleOf(values) || 'No type';
  const title = asText(values.label) || (type === 'note' ? kind : placeOf(id, values) || id || kind);
  const name = title === id ? kind : id;
  return {
    icon: entry?.icon ?? 'question',
    tone: entry?.section ?? 'unknown',
    title,
    name: type === 'note' || name.toLowerCase() === title.toLowerCase().replaceAll('_', ' ') ? '' : name,
    summary: entry ? entry.summary(values) : 'Unknown type, kept as written',
    tooltip: [`${kind}: ${id}`, asText(values.comment), entry?.help].filter(Boolean).join('\n'),
    muted,
    issues: sorted[0] && { severity: sorted[0].severity, messages: sorted.map(({ message }) => message) },
  };
}

/** The file or table of a source or destination that still has the id which the palette gave it. */
function placeOf(id: string, { path }: JsonObject): string | undefined {
  if (!/^(source|destination)(_\d+)?$/.test(id)) return undefined;
  return asText(path)
    .split(/[/\\]/)
    .findLast((part) => /^[^*?]+$/.test(part));
}
