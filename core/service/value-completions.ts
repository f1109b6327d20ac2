import type { Field, Shape } from '../metamodel/field';
import { shapeFor } from '../metamodel/walk';
import type { Suggestion, Suggestions } from '../analysis/columns/model';
import type { FieldCompletion } from '../protocol/language';
import { SQL_FUNCTIONS } from '../syntax/sql/functions';
import { declaredAt, type Choice, type FileModel, type TypedText } from './file-model';
import { pathCompletions } from './path-completions';
import { placeholderCompletions } from './placeholder-completions';

const THRESHOLDS = ['= 0', '> 0', '< 5%', 'between 1 and 100'];

/** The completions inside one text, for the text editor and the canvas alike. */
export async function valueCompletions(model: FileModel, typed: TypedText): Promise<FieldCompletion[]> {
  const { inKey, text, caret } = typed;
  const declared = declaredAt(model, typed);
  // A form may ask for a key while the file still holds the field's other form.
  const container =
    declared && (shapeFor(declared.shape, {}) ?? (inKey ? shapeFor(declared.field.shape, {}) : undefined));
  const shape = inKey ? container?.kind === 'map' && container.key : declared && shapeFor(declared.shape, '');
  if (!declared || !shape) return [];
  const placeholders = inKey ? undefined : placeholderCompletions(model, typed, shape);
  if (placeholders) return placeholders;
  if (shape.kind === 'sql' || shape.kind === 'column') return sqlCompletions(model.suggestAt(typed), text);
  if (shape.kind === 'text' && shape.role === 'path') return pathCompletions(model.files, text, caret);
  const known = container?.kind === 'map' ? Object.entries(container.known ?? {}) : [];
  const choices =
    (shape.kind === 'text' && shape.role === 'diagnostic-code'
      ? ignorableCodes(model)
      : model.choicesAt(typed, shape)) ??
    (inKey ? known.map(([label, { help }]) => ({ label, help })) : plainChoices(typed, shape, declared.field));
  return choices.map((choice) => ({ kind: 'value', ...choice, text: choice.label, start: 0, end: text.length }));
}

/** The warnings and hints, and the errors that are only warnings in this file. */
function ignorableCodes({ diagnostics, problems }: FileModel): Choice[] {
  const reported = new Set(problems.filter(({ severity }) => severity !== 'error').map(({ code }) => code));
  return diagnostics
    .filter(({ code, severity }) => severity !== 'error' || reported.has(code))
    .map(({ code, help }) => ({ label: code, help, detail: reported.has(code) ? 'in this file' : undefined }));
}

function plainChoices({ path }: TypedText, shape: Shape, field: Field): Choice[] {
  if (shape.kind === 'choice') {
    return Object.entries(shape.values).map(([label, help]) => ({
      label,
      help,
      detail: label === field.default ? 'default' : undefined,
    }));
  }
  const isThreshold = shape.kind === 'text' && shape.role === 'threshold';
  const hints = isThreshold
    ? [field.example, ...THRESHOLDS]
    : path.at(-2) === 'options'
      ? [field.default, field.example]
      : [];
  return [...new Set(hints.filter((hint) => typeof hint === 'string'))].map((label) => ({ label }));
}

const KINDS: Record<Suggestion['kind'], FieldCompletion['kind']> = {
  column: 'column',
  field: 'column',
  qualifier: 'node',
  table: 'node',
  variable: 'variable',
  type: 'type',
  keyword: 'keyword',
};

function sqlCompletions(suggestions: Suggestions | undefined, text: string): FieldCompletion[] {
  if (!suggestions) return [];
  const { start, end, items } = suggestions;
  const isQuoted = text[start] === '`';
  const named = items.map(({ kind, label, insert, detail, column }): FieldCompletion => {
    const help = column && `From ${column.origin.node.includedBy ?? column.origin.node.id}`;
    return {
      label,
      kind: KINDS[kind],
      text: insert,
      filterText: isQuoted ? `\`${label}` : undefined,
      detail,
      help,
      start,
      end,
    };
  });
  const hasArguments = text[end] === '(';
  const functions = (suggestions.functions ? [...SQL_FUNCTIONS.values()] : []).map(
    ({ name, signatures, description }): FieldCompletion => ({
      label: name,
      kind: 'function',
      ...(hasArguments
        ? { text: name }
        : { text: `${name}()`, caret: name.length + (signatures.every((form) => form.endsWith('()')) ? 2 : 1) }),
      detail: signatures[0],
      help: description,
      start,
      end,
    }),
  );
  return [...named, ...functions];
}
