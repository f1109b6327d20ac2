/** The columns that Spark infers from JSON: every key of every record, sorted by name. */
import { parse, type ParseError } from 'jsonc-parser';
import { isObject, type Json } from '../../syntax/json';
import { BOOLEAN, STRING, UNKNOWN, type DataType, type StructField } from '../../syntax/sql/data-type';
import type { FileColumns } from '../columns/model';

const MAX_DEPTH = 30;

export interface JsonSample {
  text: string;
  isWhole: boolean;
}

/** `isAll` says that the samples are of all the source's files. Types are claimed only where every record was seen. */
export function jsonColumns(samples: JsonSample[], isAll: boolean, hasPlainTypes: boolean): FileColumns {
  const parsed = samples.map(readRecords);
  const records = parsed.flatMap((file) => file.records);
  const complete = isAll && parsed.every((file) => file.isClean) && records.every(isObject);
  const fields = fieldsOf(records, { complete, hasPlainTypes }, 0);
  return { fields, complete: complete && fields.length > 0 };
}

function readRecords({ text, isWhole }: JsonSample): { records: Json[]; isClean: boolean } {
  const errors: ParseError[] = [];
  // One list holds lines, an array and a lone object alike, and the tolerant parser reads a cut one as far as it goes.
  const listed = text.trim().replace(/(?<=[}\]])[ \t]*[\r\n]\s*(?=[{[])/g, ',');
  const values = parse(`[${listed}${isWhole ? ']' : ''}`, errors, { disallowComments: true }) as Json[];
  return {
    records: values.flatMap((value) => (Array.isArray(value) ? value : [value])),
    isClean: isWhole && errors.length === 0,
  };
}

interface Certainty {
  complete: boolean;
  hasPlainTypes: boolean;
}

function fieldsOf(records: Json[], certainty: Certainty, depth: number): StructField[] {
  const seen = new Map<string, Json[]>();
  for (const record of records.filter(isObject)) {
    for (const [name, value = null] of Object.entries(record)) {
      if (!seen.get(name)?.push(value)) seen.set(name, [value]);
    }
  }
  const names = [...seen.keys()].filter((name) => name !== '').sort();
  return names.map((name) => ({ name, type: typeOfValues(seen.get(name) ?? [], certainty, depth + 1) }));
}

function typeOfValues(all: Json[], certainty: Certainty, depth: number): DataType {
  const values = all.filter((value) => value !== null);
  if (values.length === 0 || depth > MAX_DEPTH) return UNKNOWN;
  if (values.every(isObject)) {
    const fields = fieldsOf(values, certainty, depth);
    return fields.length > 0 ? { kind: 'struct', fields, complete: certainty.complete } : UNKNOWN;
  }
  if (values.every(Array.isArray)) return { kind: 'array', element: typeOfValues(values.flat(), certainty, depth + 1) };
  if (!certainty.complete || !certainty.hasPlainTypes) return UNKNOWN;
  if (values.every((value) => typeof value === 'boolean')) return BOOLEAN;
  // Parsing has lost the difference between 1 and 1.0, and Spark takes empty text for a missing value.
  return values.every((value) => typeof value === 'string') && values.some(Boolean) ? STRING : UNKNOWN;
}
