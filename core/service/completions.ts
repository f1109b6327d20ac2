import { createScanner } from 'jsonc-parser';
import type { Fields } from '../metamodel/field';
import { shapeFor } from '../metamodel/walk';
import { PARAM_TYPES } from '../model/job';
import { asObject, valueAt } from '../syntax/json';
import { parseJson, type Span } from '../syntax/json-document';
import { endOf, spanOfWord } from '../syntax/locate';
import type { FieldCompletion } from '../protocol/language';
import { caretAt, type Caret } from './caret';
import type { Completion } from './features';
import { declaredAt, placeOf, type FileModel, type Snippet } from './file-model';
import { usedNames } from './placeholder-completions';
import { inQuotes, valueSnippet } from './snippets';
import { valueCompletions } from './value-completions';

/** What each trigger character may open. Typed for another purpose, as in `qty <` or `1.5`, it opens nothing. */
const OPENED_BY: Record<string, readonly Completion['kind'][]> = {
  '{': ['param', 'variable', 'env'],
  '<': ['param', 'variable'],
  '/': ['file', 'folder'],
  '.': ['column', 'node'],
};

export const TRIGGER_CHARACTERS = [...Object.keys(OPENED_BY), '"'];

export async function completionsAt(model: FileModel, offset: number, trigger?: string): Promise<Completion[]> {
  const { text, tree } = model.json;
  if (!tree)
    return trigger || !/^\s*\w*\s*$/.test(text)
      ? []
      : [{ ...model.blankFile, span: caretAt(model.json, offset).token }];
  const caret = caretAt(model.json, offset);
  const repaired = caret.string && !caret.string.isClosed ? withStringClosed(text, offset) : undefined;
  if (repaired === undefined) return completionsOf(model, caret, offset, trigger);
  const closed = await model.relint(repaired);
  const found = await completionsOf(closed, caretAt(closed.json, offset), offset, trigger);
  return found.map(({ span, ...item }) => ({
    ...item,
    span: { offset: span.offset, length: Math.min(span.length, offset - span.offset) },
  }));
}

async function completionsOf(
  model: FileModel,
  caret: Caret,
  offset: number,
  trigger: string | undefined,
): Promise<Completion[]> {
  const { text } = model.json;
  const around = neighboursOf(text, caret.token);
  if (
    !around ||
    (trigger && !caret.string) ||
    (trigger === '.' && /\b\d+\.$/.test(text.slice(Math.max(0, offset - 30), offset)))
  )
    return [];
  const found = caret.inKey ? await keys(model, caret, around) : await values(model, caret, around);
  const opened = trigger && OPENED_BY[trigger];
  return opened ? found.filter(({ kind }) => opened.includes(kind)) : found;
}

/** An open string swallows the rest of its line, and with it the node's end. This is the text as it is likely to become. */
function withStringClosed(text: string, offset: number): string | undefined {
  // After a lone backslash a quote would close nothing.
  if (text[offset - 1] === '\\') return undefined;
  const candidates = ['"', '",', '" },', '"] },', '" } },', '": 0 },'].map(
    (ending) => text.slice(0, offset) + ending + text.slice(offset),
  );
  const errors = candidates.map((candidate) => parseJson(candidate).syntaxErrors.length);
  return candidates[errors.indexOf(Math.min(...errors))];
}

/** The first characters of the tokens before and after a span. */
interface Neighbours {
  before: string;
  after: string;
}

/** Undefined inside a comment. */
function neighboursOf(text: string, span: Span): Neighbours | undefined {
  const scanner = createScanner(text, false);
  let before = '';
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const first = text.charAt(start);
    const runsOn = text[start + 1] === '/' ? span.offset <= scanner.getPosition() : span.offset < scanner.getPosition();
    if (first === '/' && start < span.offset && runsOn) return undefined;
    if (first === '/' || first.trim() === '') continue;
    if (start >= endOf(span)) return { before, after: first };
    if (start < span.offset) before = first;
  }
  return { before, after: '' };
}

const commaBefore = ({ after }: Neighbours): string => (',]}'.includes(after) ? '' : ',');

async function keys(model: FileModel, caret: Caret, around: Neighbours): Promise<Completion[]> {
  if (!'{,'.includes(around.before) && !caret.string) return [];
  const { item, path } = placeOf(model, caret.path.slice(0, -1));
  const text = caret.string?.text ?? '';
  const object = asObject(valueAt(model.json.value, caret.path.slice(0, -1)));
  const declared = declaredAt(model, { item, path });
  const container = declared && shapeFor(declared.shape, {});
  const hasValue = around.after === ':';
  const member = (label: string, value: string, rest: Partial<Snippet>): Snippet[] => {
    if (label !== text && Object.hasOwn(object, label)) return [];
    const snippet = `"${inQuotes(label)}"${hasValue ? '' : `: ${value}${commaBefore(around)}`}`;
    return [{ label, kind: 'field', snippet, continues: !hasValue && /"\$1"|\{ \$1/.test(value), ...rest }];
  };
  const ofFields = (fields: Fields): Snippet[] =>
    Object.entries(fields)
      .filter(([, field]) => !field.inactive && !field.isAlternative)
      .sort(([, first], [, second]) => Number(second.required ?? false) - Number(first.required ?? false))
      .flatMap(([key, field]) => {
        const value = !item && key === model.listKey ? '[\n\t$1\n]' : valueSnippet(field.shape, 1, field);
        return member(key, value, { detail: field.label, help: field.help });
      });

  let members: Snippet[] = [];
  if (path.length === 0) members = ofFields(item ? model.fieldsOf(item.values) : model.fileFields);
  else if (container?.kind === 'record') members = ofFields(container.fields(object));
  else if (container?.kind === 'map' && container.known) members = ofFields(container.known);
  else if (!item && path.join() === 'params') {
    const declaration = (stop: number): string => `{ "type": "\${${stop}|${PARAM_TYPES.join()}|}" }`;
    members = usedNames(model, 'param').flatMap((name) =>
      member(name, declaration(1), { kind: 'param', detail: 'used, and not declared' }),
    );
    const snippet = `"\${1:name}": ${declaration(2)}${commaBefore(around)}`;
    if (!hasValue) members.push({ label: 'new parameter', kind: 'snippet', snippet });
  } else if (container?.kind === 'map') {
    const names = await valueCompletions(model, { item, path, inKey: true, text, caret: caret.string?.index ?? 0 });
    const value = path.join() === 'layout' ? '[${1:0}, ${2:0}]' : valueSnippet(container.value, 1);
    members = names.flatMap(({ text: name, kind, detail }) => member(name, value, { kind, detail }));
  }
  return members.map((found) => ({ ...found, span: caret.token, filterText: caret.string && `"${found.label}` }));
}

async function values(model: FileModel, caret: Caret, around: Neighbours): Promise<Completion[]> {
  const { string, token: span } = caret;
  if (!string && !':[,'.includes(around.before)) return [];
  const [first, index] = caret.path;
  if (first === model.listKey && typeof index === 'number' && caret.path.length === 2) {
    const snippets = string ? [] : model.itemSnippets(index);
    return snippets.map((found) => ({ ...found, span, snippet: found.snippet + commaBefore(around) }));
  }
  const typed = { ...placeOf(model, caret.path), text: string?.text ?? '', caret: string?.index ?? 0 };
  const found = await valueCompletions(model, typed);
  if (string) return found.map((item) => inText(item, spanOfWord(model.json.text, string.tree, item), ''));
  const shape = declaredAt(model, typed)?.shape;
  const flags = shape && shapeFor(shape, true) ? [{ label: 'true' }, { label: 'false' }] : [];
  const numbers = (shape?.kind === 'number' && model.choicesAt(typed, shape)) || [];
  return [
    ...[...flags, ...numbers].map((choice): Completion => ({ ...choice, kind: 'value', snippet: choice.label, span })),
    ...found.filter(({ kind }) => kind !== 'function' && kind !== 'keyword').map((item) => inText(item, span, '"')),
  ];
}

function inText({ text, caret, start, end, ...item }: FieldCompletion, span: Span, quote: string): Completion {
  const body =
    caret === undefined ? inQuotes(text) : `${inQuotes(text.slice(0, caret))}$0${inQuotes(text.slice(caret))}`;
  return { ...item, span, snippet: quote + body + quote };
}
