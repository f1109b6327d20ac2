import type { FormatEntry } from '../metamodel/entry';
import { formatOf } from '../catalog/formats/formats';
import { isObject, type Json, type JsonObject } from '../syntax/json';
import { isSoleParam, solePlaceholder, splitPlaceholders, type Placeholder } from '../syntax/placeholders';
import { withSecretsUnnamed, withSecretUnnamed } from '../syntax/sql/name-items';
import { quoteName } from '../syntax/sql/quote';
import { CompileError } from './compile-error';
import { fillForeignSql, fillSql } from './fill-sql';
import { PYTHON_FILES } from './script-text';
import type { Names } from './names';
import type { ValueWriter } from '../metamodel/node-writer';
import { dictionary, list, literal, quote, text, type Python } from '../syntax/python';

/** Writes values, and remembers what the script will need to give them. */
export class ScriptValues implements ValueWriter {
  /** Each parameter in use, and the variable of `build` that holds it. */
  readonly params = new Map<string, string>();
  readonly paramsInPaths = new Set<string>();
  /** Each collected variable that is visible so far, and the variable of `build` that holds it. */
  readonly variables = new Map<string, string>();
  readonly environment = new Set<string>();
  readonly pythonEntries = new Set<string>();
  readonly formats = new Set<FormatEntry>();

  constructor(
    private readonly variableNames: Names,
    private readonly isSecretParam: (name: string) => boolean,
  ) {}

  readonly codeOf = ({ kind, name }: Placeholder): string => {
    if (kind === 'env') {
      this.environment.add(name);
      return `run.env('${name}')`;
    }
    if (kind === 'param' && !this.params.has(name)) this.params.set(name, this.variableNames.fresh(name, 'param'));
    const variable = (kind === 'param' ? this.params : this.variables).get(name);
    if (variable === undefined) {
      throw new CompileError(`{{${name}}} has no value. Put a collect step with "as": "${name}" before its use.`);
    }
    return variable;
  };

  private readonly isSecret = ({ kind, name }: Placeholder): boolean =>
    kind === 'env' || (kind === 'param' && this.isSecretParam(name));

  readonly sql = (sql: string): Python => text(fillSql(withSecretsUnnamed(sql, this.isSecret), this.codeOf));

  readonly selection = (sql: string): Python => text(fillSql(withSecretUnnamed(sql, this.isSecret), this.codeOf));

  readonly column = (name: string): string => `F.col(${quote(quoteName(name))})`;

  readonly names: ValueWriter['names'] = (names, options) =>
    list(
      names.map((name) => {
        const several = this.namesOfParam(name, options);
        return several ? `*${several}` : literal(name);
      }),
    );

  readonly name = (name: string): Python => (isSoleParam(name) ? this.text(name) : literal(name));

  readonly namesOfParam: ValueWriter['namesOfParam'] = (name, { mayBeNone, quoted } = {}) => {
    const sole = solePlaceholder(name);
    if (sole?.kind !== 'param') return undefined;
    const flags = `${mayBeNone ? ', may_be_none=True' : ''}${quoted ? ', quoted=True' : ''}`;
    return `jg.column_names(${this.codeOf(sole)}, ${quote(sole.name)}${flags})`;
  };

  readonly text = (words: string): Python => this.fill(words, (found) => this.plain(found));

  readonly destinationPath = (path: string): Python =>
    this.fill(path, (found) => {
      if (found.kind !== 'param') return `jg.path_part(${this.codeOf(found)}, '${found.name}')`;
      this.paramsInPaths.add(found.name);
      return this.plain(found);
    });

  readonly value = (value: Json): Python => {
    if (typeof value === 'string') return this.text(value);
    if (Array.isArray(value)) return list(value.map(this.value));
    if (!isObject(value)) return literal(value);
    return dictionary(Object.entries(value).map(([key, item]) => [key, this.value(item ?? null)]));
  };

  readonly items = (values: Json[]): Python =>
    list(
      values.map((value) => {
        const sole = typeof value === 'string' ? solePlaceholder(value) : undefined;
        return sole ? `*jg.plain_items(${this.codeOf(sole)})` : this.value(value);
      }),
    );

  readonly typedValue = (value: Json): Python => {
    const sole = typeof value === 'string' ? solePlaceholder(value) : undefined;
    return sole?.kind === 'param' ? `jg.plain_value(${this.codeOf(sole)})` : this.value(value);
  };

  readonly argument = (value: Json): Python => {
    if (Array.isArray(value)) return list(value.map(this.argument));
    if (isObject(value))
      return dictionary(Object.entries(value).map(([key, item]) => [key, this.argument(item ?? null)]));
    const sole = typeof value === 'string' ? solePlaceholder(value) : undefined;
    return sole && sole.kind !== 'env' ? this.codeOf(sole) : this.value(value);
  };

  readonly pythonFiles = (file: string): Python => {
    this.pythonEntries.add(file);
    return PYTHON_FILES;
  };

  readonly options = (options: JsonObject, format: FormatEntry): Python | undefined => {
    const entries = Object.entries(options).map(([key, value = null]): [string, Python] => {
      const isQuery = typeof value === 'string' && /^(query|dbtable)$/i.test(key);
      return [key, isQuery ? text(fillForeignSql(value, format.format, this.codeOf)) : this.value(value)];
    });
    return entries.length > 0 ? dictionary(entries) : undefined;
  };

  readonly format = (name: string): FormatEntry => {
    const format = formatOf(name);
    if (!format) throw new CompileError(`There is no format "${name}".`);
    this.formats.add(format);
    return format;
  };

  private plain(found: Placeholder): string {
    return found.kind === 'env' ? this.codeOf(found) : `jg.plain_text(${this.codeOf(found)})`;
  }

  private fill(words: string, codeFor: (found: Placeholder) => string): Python {
    const parts = splitPlaceholders(words).map((part) => (typeof part === 'string' ? part : { code: codeFor(part) }));
    const [first, second] = parts;
    return typeof first === 'object' && second === undefined ? first.code.replaceAll("'", '"') : text(parts);
  }
}
