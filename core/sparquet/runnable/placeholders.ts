/** Sparquet pastes a parameter into the text of its file, and has no defaults. Here a value is typed, and is data. */
import { isFilled, isNameParam, sqlSpots } from '../../analysis/placeholder-places';
import { fieldsOf } from '../../catalog/catalog';
import { IncludeParams } from '../../includes/include-params';
import { ImportError } from '../../includes/node-importer';
import { shapedValues, type ShapedValue } from '../../metamodel/walk';
import type { JobNode, Param } from '../../model/job';
import { asText, isObject, type Json, type JsonObject, type JsonPath } from '../../syntax/json';
import { findPlaceholders, solePlaceholder, splitPlaceholders } from '../../syntax/placeholders';
import { withoutComments } from '../../syntax/sql/condition-text';
import { tokenize } from '../../syntax/sql/lexer';
import { ownValues, type Translation } from './translation';

/** What goes round the pasted text. Sparquet pastes nothing for false, and quotes a list's items itself. */
const LITERALS: Partial<Record<NonNullable<Param['type']>, (pasted: string) => string>> = {
  string: (pasted) => `'${pasted}'`,
  date: (pasted) => `DATE '${pasted}'`,
  timestamp: (pasted) => `TIMESTAMP '${pasted}'`,
  boolean: (pasted) => `('${pasted}' = 'true')`,
};

/** A node's own fields, with each default filled in and the other parameters as Sparquet must find them. */
export function pastedValues(node: JobNode, translation: Translation): JsonObject {
  const { params } = translation.job;
  const paramNamed = (name: string): Param | undefined => params.find((param) => param.name === name);
  const texts = new Map(
    shapedValues(fieldsOf(node.values), node.values)
      .filter((each) => isFilled(each) && !each.isKey)
      .map((each) => [JSON.stringify(each.path), each]),
  );
  const rewrite = (values: JsonObject, change: (text: string, shaped?: ShapedValue) => string): JsonObject =>
    mapTexts(values, [], (text, path) => change(text, texts.get(JSON.stringify(path)))) as JsonObject;

  const typed = rewrite(node.values, (text, shaped) => {
    if (!shaped) return text;
    for (const reason of faultsOf(shaped, node, paramNamed)) translation.refuse(node, reason);
    if (shaped.path[0] === 'skip_if_false') return asCondition(text, paramNamed);
    return shaped.shape.kind === 'sql' ? withLiterals(text, paramNamed) : text;
  });
  const filled = withDefaults(typed, node, translation);
  return ownValues(rewrite(filled, (text, shaped) => (shaped ? unescaped(text) : text)));
}

export function withDefaults(values: JsonObject, owner: Pick<JobNode, 'id'>, translation: Translation): JsonObject {
  const defaults = translation.job.params.map(({ name, type, default: value }) => [
    name,
    type === 'list' && typeof value === 'string' ? value.split(',').filter(Boolean) : value,
  ]);
  try {
    return new IncludeParams(Object.fromEntries(defaults) as JsonObject).fill(values);
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    translation.refuse(owner, error.message);
    return values;
  }
}

export const NO_ENVIRONMENT = 'Sparquet does not read ${env:…}. Use a parameter, which its caller can take from there.';

type ParamLookup = (name: string) => Param | undefined;

function* faultsOf(shaped: ShapedValue, node: JobNode, paramNamed: ParamLookup): Iterable<string> {
  const { shape, path, value } = shaped;
  const [field] = path;
  const isStoreQuery = field === 'options' && ['query', 'dbtable'].includes(String(path[1]));
  const spotAt = sqlSpots(asText(value));
  for (const { kind, name, start } of findPlaceholders(asText(value))) {
    const param = paramNamed(name);
    if (kind === 'env') yield NO_ENVIRONMENT;
    else if (kind === 'variable') {
      const isInStep = !['rule', 'destination'].includes(node.type) && field !== 'skip_if_false';
      if (!isInStep) yield `Sparquet does not fill {{${name}}} into "${field}" here. Use it in a step’s SQL.`;
    } else if (isStoreQuery && spotAt(start).spot !== 'string' && ['date', 'timestamp'].includes(param?.type ?? '')) {
      yield `Sparquet would paste {${name}} into the query with no quotes. Put it in single quotes.`;
    } else if (isNameParam(shaped) && param?.type !== 'list' && asText(param?.default).includes(',')) {
      yield `{${name}} names several columns. Give it the type list.`;
    } else if (param?.default === undefined && shape.kind !== 'sql') {
      const isSeveral = param?.type === 'list' || (isNameParam(shaped) && param?.type !== 'string');
      if (isSeveral || param?.type === 'boolean')
        yield `Sparquet would paste {${name}} into "${field}" in another form. Give it a default, or the type string.`;
    }
  }
}

function withLiterals(sql: string, paramNamed: ParamLookup): string {
  return tokenize(sql).reduceRight((written, { kind, text, start, end }) => {
    const found = kind === 'placeholder' ? solePlaceholder(text) : undefined;
    const type = found?.kind === 'param' ? paramNamed(found.name)?.type : undefined;
    const literal = type && LITERALS[type]?.(text);
    // After a minus, a negative number would start a comment.
    const apart = sql.charAt(start - 1) === '-' && found ? ' ' : '';
    return written.slice(0, start) + apart + (literal ?? text) + written.slice(end);
  }, sql);
}

/** Sparquet skips a step on empty text and on false, but runs it on 0 and NULL. */
function asCondition(condition: string, paramNamed: ParamLookup): string {
  const sole = solePlaceholder(condition.trim());
  if (!sole) return `coalesce(${withLiterals(withoutComments(condition), paramNamed)}, false)`;
  const param = paramNamed(sole.name);
  const isNumber = param?.default === undefined && (param?.type === 'integer' || param?.type === 'number');
  return isNumber ? `{${sole.name}} <> 0` : condition.trim();
}

/** `{!name}` stands for the text `{name}`, which Sparquet leaves alone where it is given no such parameter. */
function unescaped(text: string): string {
  return splitPlaceholders(text)
    .map((part) => (typeof part === 'string' ? part : text.slice(part.start, part.end)))
    .join('');
}

function mapTexts(value: Json | undefined, path: JsonPath, change: (text: string, path: JsonPath) => string): Json {
  if (Array.isArray(value)) return value.map((item, index) => mapTexts(item, [...path, index], change));
  if (!isObject(value)) return typeof value === 'string' ? change(value, path) : (value ?? null);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, mapTexts(item, [...path, key], change)]));
}
