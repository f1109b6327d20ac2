import type { JsonDocument, Span } from '../syntax/json-document';
import { spanOfTree } from '../syntax/locate';

/** Every object and list, with its brackets. */
export function foldableSpans({ tree }: JsonDocument): Span[] {
  const trees = tree ? [tree] : [];
  // The list grows while it is walked.
  for (const { children = [] } of trees) for (const child of children) if (child.children) trees.push(child);
  return trees.filter(({ type }) => type !== 'property').map(spanOfTree);
}
