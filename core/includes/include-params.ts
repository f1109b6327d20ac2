/** Fills an include's `params` into one of its steps. As with a job's parameters, a value is data and never syntax. */
import { fieldsOf } from '../catalog/catalog';
import { fieldAt, shapeFor } from '../metamodel/walk';
import { isObject, type Json, type JsonObject, type JsonPath } from '../syntax/json';
import { findPlaceholders, solePlaceholder } from '../syntax/placeholders';
import { tokenize } from '../syntax/sql/lexer';
import { ImportError } from './node-importer';

export class IncludeParams {
  private readonly used = new Set<string>();

  constructor(private readonly given: JsonObject) {}

  get unused(): string[] {
    return Object.keys(this.given).filter((name) => !this.used.has(name));
  }

  fill(step: JsonObject): JsonObject {
    const fields = fieldsOf(step);
    const fillValue = (value: Json, path: JsonPath): Json => {
      if (isObject(value)) return fillObject(value, path);
      if (Array.isArray(value)) {
        return value.flatMap((item, index): Json[] => {
          const filled = fillValue(item, [...path, index]);
          return typeof item === 'string' && Array.isArray(filled) ? filled : [filled];
        });
      }
      if (typeof value !== 'string') return value;
      const whole = this.wholeValue(value);
      if (path[0] === 'skip_if_false' && whole !== undefined) return asCondition(whole);
      const shape = fieldAt(fields, step, path)?.shape;
      if (shape && shapeFor(shape, value)?.kind === 'sql') return this.inSql(value);
      return whole !== undefined && (!shape || shapeFor(shape, whole) || Array.isArray(whole))
        ? whole
        : this.inText(value, plain);
    };
    const fillObject = (values: JsonObject, path: JsonPath): JsonObject =>
      Object.fromEntries(
        Object.entries(values).map(([key, value = null]) => [
          this.inText(key, plain),
          fillValue(value, [...path, key]),
        ]),
      );
    return Object.keys(this.given).length > 0 ? fillObject(step, []) : step;
  }

  private take(name: string): Json | undefined {
    if (!Object.hasOwn(this.given, name)) return undefined;
    this.used.add(name);
    return this.given[name];
  }

  private wholeValue(text: string): Json | undefined {
    const sole = solePlaceholder(text.trim());
    return sole?.kind === 'param' ? this.take(sole.name) : undefined;
  }

  private inText(text: string, spell: (value: Json, name: string) => string): string {
    return findPlaceholders(text).reduceRight((filled, { kind, name, start, end }) => {
      const value = kind === 'param' ? this.take(name) : undefined;
      if (value === undefined) return filled;
      return filled.slice(0, start) + spell(value, name) + filled.slice(end);
    }, text);
  }

  private inSql(sql: string): string {
    return tokenize(sql).reduceRight((filled, { kind, text, start, end }) => {
      // A value that touched a word or a quote would join it.
      const apart = /[\w'"`.}]/.test(sql.charAt(start - 1)) || /[\w'"`.]/.test(sql.charAt(end)) ? ' ' : '';
      const spell = (value: Json, name: string): string => {
        if (kind === 'placeholder') return apart + sqlValue(value, name) + apart;
        if (kind === 'quoted') return plain(value).replaceAll('`', '``');
        // A raw string has no escapes, so it is closed and reopened around a plain one.
        const [, rawQuote] = /^r(['"])/i.exec(text) ?? [];
        return rawQuote ? `${rawQuote} '${escaped(value)}' r${rawQuote}` : escaped(value);
      };
      // An odd backslash would escape the first character of the value after it.
      const safe = kind === 'string' && !/^r/i.test(text) ? this.withoutDangling(text) : text;
      return kind === 'comment' ? filled : filled.slice(0, start) + this.inText(safe, spell) + filled.slice(end);
    }, sql);
  }

  private withoutDangling(text: string): string {
    return text.replace(/(?<!\\)((?:\\\\)*\\)(?=\{(\w+)\})/g, (run: string, _: string, name: string) =>
      Object.hasOwn(this.given, name) ? `${run}\\` : run,
    );
  }
}

const plain = (value: Json): string =>
  Array.isArray(value) ? value.map(plain).join(',') : typeof value === 'string' ? value : JSON.stringify(value);

const escaped = (value: Json): string => plain(value).replace(/[\\'"]/g, '\\$&');

/** A text that is one of the job's placeholders stays one, and so keeps its type. */
function sqlValue(value: Json, name: string): string {
  if (Array.isArray(value)) {
    if (value.length === 0)
      throw new ImportError(`"${name}" is an empty list, which SQL cannot hold. Give it an item.`);
    return value.map((item) => sqlValue(item, name)).join(', ');
  }
  if (typeof value === 'string') return solePlaceholder(value) ? value : `'${escaped(value)}'`;
  // After a minus, a negative number would start a comment.
  return typeof value === 'number' && value < 0 ? `(${value})` : plain(value);
}

function asCondition(value: Json): Json {
  if (typeof value === 'string' && solePlaceholder(value)) return value;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}
