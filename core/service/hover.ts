import { entryOf, titleOf } from '../catalog/catalog';
import { choiceOf } from '../catalog/shapes';
import type { ColumnSet, Reference } from '../columns/model';
import type { JobNode } from '../job/job';
import { asText } from '../job/json';
import type { CheckedJob } from '../lint/check-job';
import { spanOfWord } from '../lint/locate';
import { typeText } from '../sql/data-type';
import { caretAt, inNode, type Caret } from './caret';
import type { Hover } from './document-service';
import { codeBlock, paragraphs, plain } from './markdown';
import { paramSummary } from './placeholder-completions';
import { collectorOf, mentionAt, type Mention } from './symbols';
import { declaredAt } from './value-completions';

const MAX_COLUMNS_SHOWN = 60;

export function hoverAt(checked: CheckedJob, mentions: readonly Mention[], offset: number): Hover | undefined {
  const mention = mentionAt(mentions, offset);
  const ofMention = mention && describeMention(checked, mention);
  if (ofMention) return { span: mention.span, markdown: ofMention };
  const caret = caretAt(checked.document, offset);
  if (!caret.string) return undefined;
  const reference = referenceAt(checked, caret);
  if (reference)
    return {
      span: spanOfWord(checked.document.text, caret.string.tree, reference),
      markdown: describeReference(reference),
    };
  const markdown = describeField(checked, caret);
  return markdown ? { span: caret.token, markdown } : undefined;
}

/** The column or function that the word at the caret names. */
export function referenceAt(checked: CheckedJob, caret: Caret): Reference | undefined {
  const { node, path } = inNode(checked, caret.path);
  const index = caret.string?.index ?? -1;
  return checked.columns.references.find(
    (reference) =>
      reference.node === node &&
      reference.start <= index &&
      index <= reference.end &&
      (reference.onKey ?? false) === caret.inKey &&
      reference.path.join('\n') === path.join('\n'),
  );
}

function describeMention(checked: CheckedJob, mention: Mention): string | undefined {
  const { job, columns } = checked;
  const { kind, name } = mention;
  if (kind === 'param') {
    const param = job.params.find((declared) => declared.name === name);
    const required = param?.default === undefined && 'It has no default, so every run must supply it.';
    return param && paragraphs(codeBlock(`{${name}}: ${paramSummary(param)}`), plain(param.description), required);
  }
  if (kind === 'variable') {
    const collect = collectorOf(checked, mention);
    if (!collect) return undefined;
    const column = asText(collect.values.column);
    const found = columns.nodes
      .get(collect)
      ?.input.columns.find((known) => known.name.toLowerCase() === column.toLowerCase());
    const type = found && typeText(found.type);
    const origin = `The distinct values of **${plain(column)}**, collected by ${nodeName(collect)}.`;
    return paragraphs(codeBlock(`{{${name}}}: list${type ? ` of ${type}` : ''}`), origin);
  }
  const node = job.nodes.find(({ id }) => id === name);
  const entry = node && entryOf(node.type);
  if (!node || !entry) return undefined;
  const title = `${nodeName(node)} · ${plain(titleOf(node.values))}${node.muted ? ' (muted)' : ''}`;
  const hasRows = entry.hasOutput || entry.inputs.length > 0;
  return paragraphs(
    title,
    plain(entry.summary(node.values)),
    hasRows && describeColumns(columns.nodes.get(node)?.output),
  );
}

const nodeName = (node: JobNode): string => `**${plain(node.includedBy ?? node.id)}**`;

function describeColumns(set: ColumnSet | undefined): string {
  if (!set || (set.columns.length === 0 && !set.complete))
    return 'Its columns are not known yet. Preview it, or give the source a schema.';
  const shown = set.columns.slice(0, MAX_COLUMNS_SHOWN);
  const width = Math.max(0, ...shown.map(({ name }) => name.length));
  const lines = shown.map(({ name, type }) => `${name.padEnd(width)}  ${typeText(type)}`.trimEnd());
  if (set.columns.length > shown.length) lines.push(`… and ${set.columns.length - shown.length} more`);
  return paragraphs(codeBlock(lines.join('\n')), !set.complete && 'There may be more columns.');
}

function describeReference(reference: Reference): string {
  if (reference.kind === 'function') {
    return paragraphs(
      codeBlock(reference.function.signatures.join('\n'), 'sql'),
      plain(reference.function.description),
    );
  }
  const { name, type } = reference.field ?? reference.column;
  return paragraphs(
    codeBlock(`${name}${typeText(type) && `: ${typeText(type)}`}`),
    `From ${nodeName(reference.column.origin.node)}.`,
  );
}

function describeField(checked: CheckedJob, caret: Caret): string | undefined {
  const { node, path } = inNode(checked, caret.path);
  const declared = declaredAt(checked, node, path);
  if (!declared) return undefined;
  const { field, shape } = declared;
  if (!caret.inKey) {
    const choice = choiceOf(shape, caret.string?.text);
    return shape.kind === 'choice' && choice !== undefined ? plain(shape.values[choice] ?? '') : undefined;
  }
  // A key of the user's own choosing has only the field of its map.
  if (declaredAt(checked, node, path.slice(0, -1))?.field.help === field.help) return undefined;
  return paragraphs(
    `**${plain(field.label)}**${field.required ? ' (required)' : ''}`,
    plain(field.help),
    field.default !== undefined && `Default: ${plain(JSON.stringify(field.default))}`,
    field.example !== undefined && `Example: ${plain(field.example)}`,
  );
}
