import type { Shape } from '../metamodel/field';
import type { Param } from '../model/job';
import { asObject } from '../syntax/json';
import { findPlaceholders, type Placeholder } from '../syntax/placeholders';
import { isRegexBracket, sqlSpots, takesParams } from '../analysis/placeholder-places';
import type { FieldCompletion } from '../protocol/language';
import type { FileModel, TypedText } from './file-model';

const OPENED = /(\$\{(?:env:)?|\{\{|<<|\{|<)([A-Za-z_]\w*)?$/;
const LONGEST_OPENING = 100;

/** What may follow `{`, `{{`, `<`, `<<` or `${` before the caret. Undefined where no placeholder is being typed. */
export function placeholderCompletions(
  model: FileModel,
  { item, text, caret }: TypedText,
  shape: Shape,
): FieldCompletion[] | undefined {
  const [typed, opener] = OPENED.exec(text.slice(Math.max(0, caret - LONGEST_OPENING), caret)) ?? [];
  const startsName = shape.kind === 'column' && shape.fills && opener === '{' && typed?.length === caret;
  if (typed === undefined || opener === undefined || !(takesParams(shape) || startsName)) return undefined;
  const start = caret - typed.length;
  if (isRegexBracket(text, start)) return undefined;
  const isAngled = opener.startsWith('<');
  const isDoubled = opener === '{{' || opener === '<<';
  if (isAngled && shape.kind === 'sql') {
    if (shape.grammar === 'type' || !['value', 'string'].includes(sqlSpots(text)(start).spot)) return undefined;
  }
  // The rest of the name, and the brackets that an editor closed by itself, are replaced too.
  const rest = new RegExp(`^\\w*${isAngled ? '>' : '\\}'}{0,${isDoubled ? 2 : 1}}`);
  const word = { start, end: caret + (rest.exec(text.slice(caret, caret + LONGEST_OPENING))?.[0].length ?? 0) };

  // The server's own environment is not for showing, so these are the names that the file uses, and then a new one.
  if (opener.startsWith('$'))
    return [...usedNames(model, 'env'), ''].map((name) => ({ ...environmentCompletion(name), ...word }));
  const choices = isDoubled
    ? model.variablesAt(item, shape)
    : model.params.map((param) => ({ label: param.name, detail: paramSummary(param), help: param.description }));
  return choices.map((choice) => ({
    ...choice,
    ...word,
    kind: isDoubled ? 'variable' : 'param',
    text: isDoubled ? `{{${choice.label}}}` : `{${choice.label}}`,
    filterText: opener + choice.label,
  }));
}

export function paramSummary({ type, default: value }: Param): string {
  return `${type ?? 'parameter'}${value === undefined ? '' : ` = ${JSON.stringify(value)}`}`;
}

export function usedNames({ json, items }: FileModel, kind: Placeholder['kind']): string[] {
  const included = items.flatMap(({ includedBy, values }) => (includedBy ? [values] : []));
  const used = findPlaceholders(
    JSON.stringify([{ ...asObject(json.value), params: null, description: null }, included]),
  );
  return [...new Set(used.filter((placeholder) => placeholder.kind === kind).map(({ name }) => name))];
}

function environmentCompletion(name: string): Omit<FieldCompletion, 'start' | 'end'> {
  const text = `\${env:${name}}`;
  const help = 'An environment variable, read where the job runs.';
  return {
    label: `env:${name || 'NAME'}`,
    kind: 'env',
    text,
    caret: name ? undefined : text.length - 1,
    filterText: text,
    help,
  };
}
