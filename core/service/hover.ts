import { choiceOf } from '../metamodel/shapes';
import type { Reference, WrittenTable } from '../analysis/columns/model';
import { spanOfWord } from '../syntax/locate';
import { typeText } from '../syntax/sql/data-type';
import { atMost, listed } from '../text/spelling';
import { caretAt, typedAt, type Caret } from './caret';
import type { Hover } from './features';
import { declaredAt, placeOf, type FileModel } from './file-model';
import { codeBlock, columnList, itemName, paragraphs, plain } from './markdown';
import { paramSummary } from './placeholder-completions';
import { mentionAt, type Mention } from './symbols';

const MAX_WRITERS = 3;

export function hoverAt(model: FileModel, mentions: readonly Mention[], offset: number): Hover | undefined {
  const mention = mentionAt(mentions, offset);
  const ofMention = mention && describeMention(model, mention);
  if (ofMention) return { span: mention.span, markdown: ofMention };
  const caret = caretAt(model.json, offset);
  const typed = typedAt(model, caret);
  if (!typed || !caret.string) return undefined;
  const reference = model.referenceAt(typed);
  if (reference)
    return { span: spanOfWord(model.json.text, caret.string.tree, reference), markdown: describeReference(reference) };
  const read = model.tableAt(typed);
  if (read) {
    const span = read.word ? spanOfWord(model.json.text, caret.string.tree, read.word) : caret.token;
    return { span, markdown: describeTable(read.table) };
  }
  const markdown = paragraphs(model.describeValue(placeOf(model, caret.path)), describeField(model, caret));
  return markdown ? { span: caret.token, markdown } : undefined;
}

function describeMention(model: FileModel, { kind, name, owner }: Mention): string | undefined {
  if (kind === 'variable') return model.describeVariable(name, owner);
  if (kind === 'item') {
    const item = model.items.find(({ id }) => id === name);
    return item && model.describeItem(item);
  }
  const param = model.params.find((declared) => declared.name === name);
  const required =
    param?.default === undefined && !param?.optional && 'It has no default, so every run must supply it.';
  return param && paragraphs(codeBlock(`{${name}}: ${paramSummary(param)}`), plain(param.description), required);
}

function describeReference(reference: Reference): string {
  if (reference.kind === 'function') {
    return paragraphs(
      codeBlock(reference.function.signatures.join('\n'), 'sql'),
      plain(reference.function.description),
    );
  }
  const { name, type } = reference.field ?? reference.column;
  const { node, table } = reference.column.origin;
  return paragraphs(
    codeBlock(`${name}${typeText(type) && `: ${typeText(type)}`}`),
    table ? `From **${plain(table.name)}**${writtenBy(table)}.` : `From ${itemName(node)}.`,
  );
}

const writtenBy = ({ writers }: WrittenTable): string =>
  writers.length > 0 ? plain(`, written by ${listed(atMost(writers, MAX_WRITERS), 'and')}`) : '';

function describeTable(table: WrittenTable): string {
  const { name, fields, complete, trailEnd = 'It may have other columns.' } = table;
  return paragraphs(
    `**${plain(name)}**${writtenBy(table)}.`,
    fields.length > 0 && columnList(fields),
    !complete && plain(trailEnd),
  );
}

function describeField(model: FileModel, caret: Caret): string | undefined {
  const { item, path } = placeOf(model, caret.path);
  const declared = declaredAt(model, { item, path });
  if (!declared) return undefined;
  const { field, shape } = declared;
  if (!caret.inKey) {
    const choice = choiceOf(shape, caret.string?.text);
    return shape.kind === 'choice' && choice !== undefined ? plain(shape.values[choice] ?? '') : undefined;
  }
  // A key of the user's own choosing has only the field of its map.
  if (declaredAt(model, { item, path: path.slice(0, -1) })?.field.help === field.help) return undefined;
  return paragraphs(
    `**${plain(field.label)}**${field.required ? ' (required)' : ''}`,
    plain(field.help),
    field.default !== undefined && `Default: ${plain(JSON.stringify(field.default))}`,
    field.example !== undefined && `Example: ${plain(field.example)}`,
  );
}
