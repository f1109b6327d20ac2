/** Turns the compiled language's sources, transforms, rules and destinations into linked nodes. */
import { entryOf, fieldsOf } from '../catalog/catalog';
import type { Fields } from '../metamodel/field';
import { formatOf } from '../catalog/formats/formats';
import { ruleOf } from '../catalog/rules/rules';
import { choiceOf, isBlank } from '../metamodel/shapes';
import { fieldNamed } from '../metamodel/walk';
import { freshId } from '../model/ids';
import { asList, asObject, asText, isObject, withoutUndefined, type Json, type JsonObject } from '../syntax/json';
import { normaliseDestination, normaliseRule, normaliseTransform, withSecondSource, type Note } from './normalise';

export class ImportError extends Error {}

export interface ImportSettings {
  /** Gives a relative path as the new job file must spell it. */
  rebase(path: string): string;
  /** Starts every id. */
  idPrefix?: string;
  /** An included file may hold what a job's nodes do. Unknown keys stay, so that the linter can name them. */
  isIncluded?: boolean;
  /** What the old job's Spark settings give an output for `partitionOverwriteMode`. */
  overwriteMode?: Json;
}

export class NodeImporter {
  readonly nodes: JsonObject[] = [];
  readonly notes: string[] = [];

  constructor(
    private readonly settings: ImportSettings,
    private readonly ids = new Set<string>(),
  ) {}

  source(spec: Json | undefined, where: string): string {
    const { keep_ingestion_ts: _kept, ...values } = objectAt(spec, where);
    return this.add(stemOfPath(values.path) || 'source', { type: 'source', ...this.located(values) });
  }

  /** Links the transforms after `input`, and gives the id of the last. */
  transforms(specs: Json | undefined, input: string, where: string): string {
    return listAt(specs, where).reduce<string>(
      (last, spec, index) => this.transform(spec, last, `${where}[${index}]`),
      input,
    );
  }

  rule(spec: Json, input: string, where: string): string {
    const note = this.noteAbout(where);
    const values = normaliseRule(objectAt(spec, where), note);
    if (isObject(values.output)) values.output = this.output(values.output, where);
    if (!ruleOf(values)) {
      throw new ImportError(`${where}: there is no rule "${asText(values.rule)}". Correct its "type".`);
    }
    return this.add(asText(values.rule), { type: 'rule', input, ...values });
  }

  destination(type: string, spec: Json | undefined, input: string | undefined, where: string): void {
    const { transformations, ...values } = objectAt(spec, where);
    const note = this.noteAbout(where);
    if (input === undefined && asList(transformations).length > 0)
      note('Sparquet ignores its "transformations", so they were dropped.');
    const last = input && this.transforms(transformations, input, `${where}.transformations`);
    const stem = input === undefined ? type : stemOfPath(values.path) || type;
    this.add(stem, { type, input: last, ...this.output(values, where) });
  }

  add(stem: string, values: JsonObject): string {
    const id = freshId((this.settings.idPrefix ?? '') + stem, this.ids);
    this.ids.add(id);
    this.nodes.push(this.fitted({ id, ...withoutUndefined(values) }, fieldsOf(values), id));
    return id;
  }

  private output(written: JsonObject, where: string): JsonObject {
    const values = normaliseDestination(written, this.noteAbout(where));
    const scope = asObject(written.options).partitionOverwriteMode ?? this.settings.overwriteMode;
    const says = (value: Json | undefined, words: RegExp): boolean => words.test(asText(value));
    // A table knows its own partitions, so Sparquet need not name them.
    const keepsPartitions = says(scope, /^dynamic$/i) && says(values.format, /^(delta|iceberg)$/i);
    const replacesAll = isBlank(values.partition_by) && values.replace_where === undefined;
    if (keepsPartitions && replacesAll && says(values.mode ?? 'overwrite', /^overwrite$/i)) {
      throw new ImportError(
        `${where} overwrites only some partitions, and without their columns it would replace the whole table. ` +
          'Name them in "partition_by", or for the whole table set the option "partitionOverwriteMode" to "static".',
      );
    }
    return this.located(values);
  }

  private transform(spec: Json, input: string, where: string): string {
    const { with: side, with_transformations: sideTransforms, ...written } = withSecondSource(objectAt(spec, where));
    const { isIncluded } = this.settings;
    if ('$include' in written) {
      const { $include: path, ...more } = written;
      return this.add('include', {
        type: 'include',
        input,
        path: this.settings.rebase(asText(path)),
        ...(isIncluded && more),
      });
    }
    const values = normaliseTransform(written, this.noteAbout(where));
    const entry = entryOf(asText(values.type));
    const isStep = entry?.section === 'transformations' && entry.type !== 'include';
    if (!entry || !(isStep || (isIncluded && ['include', 'rule'].includes(entry.type)))) {
      throw new ImportError(`${where}: there is no transformation "${asText(values.type)}". Correct its "type".`);
    }
    if (isIncluded && side !== undefined && !isObject(side))
      return this.add(entry.type, { type: entry.type, input, with: side, ...values });
    if (side === undefined && 'with' in fieldsOf(values))
      throw new ImportError(`${where} has no second source. Write it as "input": { … }, or before 0.12 as "with".`);
    let second = 'with' in fieldsOf(values) ? this.source(side, `${where}.with`) : undefined;
    if (entry.type === 'union' && asList(sideTransforms).length > 0) {
      this.noteAbout(where)(
        'Sparquet ignores a union’s "with_transformations", so they were dropped. A concat takes them.',
      );
    } else if (second) {
      second = this.transforms(sideTransforms, second, `${where}.with_transformations`);
    }
    return this.add(entry.type, { type: entry.type, input, with: second, ...values });
  }

  /** The values with each choice in its usual spelling, and without the keys that mean nothing. */
  private fitted(values: JsonObject, fields: Fields, id: string): JsonObject {
    const entries = Object.entries(values).flatMap(([key, value]): [string, Json | undefined][] => {
      const field = fieldNamed(fields, key);
      if (value === null) return [];
      if (field || this.settings.isIncluded) return [[key, (field && choiceOf(field.shape, value)) ?? value]];
      this.notes.push(`${id}: Sparquet ignores "${key}" here, so it was dropped.`);
      return [];
    });
    return Object.fromEntries(entries);
  }

  private located(values: JsonObject): JsonObject {
    const path = asText(values.path);
    const location = formatOf(asText(values.format))?.location;
    const isTableName = location === 'table' && path.includes('.') && !/[/:]/.test(path);
    return path && location !== 'name' && !isTableName ? { ...values, path: this.settings.rebase(path) } : values;
  }

  private noteAbout(where: string): Note {
    return (message) => void this.notes.push(`${where}: ${message}`);
  }
}

export function objectAt(value: Json | undefined, where: string): JsonObject {
  if (isObject(value)) return value;
  throw new ImportError(`${where} ${value === undefined ? 'is missing' : 'must be an object'}. Write it as { … }.`);
}

export function listAt(value: Json | undefined, where: string): Json[] {
  if (value === undefined || value === null || Array.isArray(value)) return value ?? [];
  throw new ImportError(`${where} must be a list. Write it as [ … ].`);
}

function stemOfPath(path: Json | undefined): string {
  const name =
    asText(path)
      .split(/[/\\]/)
      .findLast((part) => /\p{L}/u.test(part) && !part.includes('*')) ?? '';
  const words =
    name.replace(/\.(csv|tsv|jsonl?|parquet|orc|avro|xml|txt|xlsx)(\.gz)?$/i, '').match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.join('_').toLowerCase();
}
