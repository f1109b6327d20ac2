import { entryOf, titleOf } from '../../core/catalog/catalog';
import type { JobNode } from '../../core/model/job';
import { asText } from '../../core/syntax/json';
import type { Problem } from '../../core/diagnostics/framework/problem';
import type { CardFace } from '../editor/node-card';
import { worstFirst } from '../editor/severity';

/** What a node's card says. */
export function faceOf({ id, type, muted, values }: JobNode, problems: readonly Problem[] = []): CardFace {
  const entry = entryOf(type);
  const sorted = worstFirst(problems);
  const kind = titleOf(values) || 'No type';
  const title = asText(values.label) || kind;
  return {
    icon: entry?.icon ?? 'question',
    tone: entry?.section ?? 'unknown',
    title,
    name: type === 'note' || id.toLowerCase() === title.toLowerCase() ? '' : id,
    summary: entry ? entry.summary(values) : 'Unknown type, kept as written',
    tooltip: [`${kind}: ${id}`, asText(values.comment), entry?.help].filter(Boolean).join('\n'),
    muted,
    issues: sorted[0] && { severity: sorted[0].severity, messages: sorted.map(({ message }) => message) },
  };
}
