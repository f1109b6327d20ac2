import type { FieldPlace } from '../columns/model';
import type { Span } from '../job/json-document';
import type { CheckedJob } from '../lint/check-job';
import { locate, spanOfWord } from '../lint/locate';
import { ruleCodes } from '../lint/rule-codes';
import { caretAt, inNode } from './caret';
import type { DocumentService } from './document-service';
import { referenceAt } from './hover';
import { collectorOf, mentionAt, type Mention } from './symbols';
import { declaredAt } from './value-completions';

export function definitionAt(
  checked: CheckedJob,
  mentions: readonly Mention[],
  offset: number,
): ReturnType<DocumentService['definition']> {
  const spanOf = ({ node, path, onKey }: FieldPlace): Span =>
    locate(checked.document, ['nodes', node.index, ...(node.includedBy ? ['path'] : path)], {
      inKey: onKey && !node.includedBy,
    });

  const mention = mentionAt(mentions, offset);
  if (mention) {
    const collect = mention.kind === 'variable' ? collectorOf(checked, mention) : undefined;
    const declared = mentions.filter(
      ({ kind, name, declares }) => declares && kind === mention.kind && name === mention.name,
    );
    return {
      from: mention.span,
      to: collect ? [spanOf({ node: collect, path: ['as'] })] : declared.flatMap(({ span }) => span ?? []),
    };
  }
  const caret = caretAt(checked.document, offset);
  if (!caret.string) return undefined;
  const reference = referenceAt(checked, caret);
  if (reference?.kind === 'column') {
    return {
      from: spanOfWord(checked.document.text, caret.string.tree, reference),
      to: [spanOf(reference.column.origin)],
    };
  }
  const { node, path } = inNode(checked, caret.path);
  const shape = caret.inKey ? undefined : declaredAt(checked, node, path)?.shape;
  const role = shape?.kind === 'text' ? shape.role : undefined;
  if (role === 'path') return { from: caret.token, to: { file: caret.string.text } };
  const rules = role === 'rule-code' ? ruleCodes(checked.job).filter(({ code }) => code === caret.string?.text) : [];
  return rules.length > 0
    ? { from: caret.token, to: rules.map((rule) => spanOf({ node: rule.node, path: ['id'] })) }
    : undefined;
}
