import { formatOf } from '../../catalog/formats/formats';
import { hasOption, optionOf } from '../../catalog/formats/options';
import type { JobFiles } from '../../model/files';
import type { Job } from '../../model/job';
import { asText, type JsonObject } from '../../syntax/json';
import { splitPlaceholders } from '../../syntax/placeholders';
import { commonType, simpleType, STRING, UNKNOWN, type StructField } from '../../syntax/sql/data-type';
import { csvColumns } from './csv-header';
import { readExcel } from './excel-header';
import { findFiles, type DataFile, type Listing } from './find-files';
import { jsonColumns, type JsonSample } from './json-sample';
import { parquetFields } from './parquet-footer';
import type { FileColumns, SourceColumns } from '../columns/model';

/** The most text read for one source. */
const SAMPLE_BYTES = 256 * 1024;
/** The most headers or footers read for one source. */
const MAX_FILES = 16;

/** Keep one for each job, so that only files that changed are read again. */
export type SourceCache = Map<string, { fingerprint: string; columns: FileColumns | undefined }>;

type Reader = (files: JobFiles, listing: Listing, values: JsonObject) => Promise<FileColumns | undefined>;

const BINARY_FIELDS = Object.entries({
  path: 'string',
  modificationTime: 'timestamp',
  length: 'bigint',
  content: 'binary',
}).map(([name, type]) => ({ name, type: simpleType(type) }));

const READERS: Record<string, Reader | undefined> = {
  csv: readCsv,
  json: readJson,
  excel: readExcel,
  parquet: readParquet,
  txt: () => Promise.resolve({ fields: [{ name: 'value', type: STRING }], complete: true }),
  binary: () => Promise.resolve({ fields: BINARY_FIELDS, complete: true }),
};

/** These change which files or fields Spark takes, in ways that are not followed here. */
const UNFOLLOWED_OPTIONS = ['basePath', 'modifiedBefore', 'modifiedAfter', 'dropFieldIfAllNull', 'samplingRatio'];

/** Reads the headers and footers of the job's local sources. A source that cannot be read has no entry. */
export async function loadSourceColumns(
  job: Job,
  files: JobFiles,
  cache: SourceCache = new Map(),
): Promise<SourceColumns> {
  const found = new Map<string, FileColumns>();
  const wanted = new Set<string>();
  for (const { id, type, values } of job.nodes) {
    const reader = READERS[formatOf(asText(values.format))?.format ?? ''];
    if (type !== 'source' || !reader || (asText(values.schema).trim() && !isMatchedByName(values))) continue;
    const pattern = pathPattern(asText(values.path), job);
    const key = JSON.stringify([pattern, values.path, values.format, values.options, values.skip_rows]);
    // A file that is damaged or half written says nothing about the job. The run reports it.
    if (!wanted.has(key)) await refresh(cache, key, files, pattern, values, reader).catch(() => cache.delete(key));
    wanted.add(key);
    const columns = cache.get(key)?.columns;
    if (columns && !found.has(id)) found.set(id, columns);
  }
  for (const key of cache.keys()) if (!wanted.has(key)) cache.delete(key);
  return found;
}

/** Whether a declared schema's columns are looked for by their names in the files. */
function isMatchedByName(values: JsonObject): boolean {
  const hasNames = ['csv', 'json', 'excel', 'parquet'].includes(formatOf(asText(values.format))?.format ?? '');
  return hasNames && String(optionOf(values, 'header') ?? true).toLowerCase() === 'true';
}

/** A parameter stands for its default, or else for any name. */
function pathPattern(path: string, job: Job): string {
  const pieces = splitPlaceholders(path).map((piece) => {
    if (typeof piece === 'string') return piece;
    const value = piece.kind === 'param' ? job.params.find(({ name }) => name === piece.name)?.default : undefined;
    return value === undefined || typeof value === 'object' ? '*' : String(value);
  });
  return pieces.join('');
}

async function refresh(
  cache: SourceCache,
  key: string,
  files: JobFiles,
  pattern: string,
  values: JsonObject,
  reader: Reader,
): Promise<void> {
  // Neither a URL nor a network share is opened just because a job names it.
  if (/^(?:$|\w{2,}:|[\\/]{2})/.test(pattern)) return;
  const recursive = String(optionOf(values, 'recursiveFileLookup')).toLowerCase() === 'true';
  const listing = await findFiles(files, pattern, {
    recursive,
    nameFilter: asText(optionOf(values, 'pathGlobFilter')),
  });
  const fingerprint = JSON.stringify(listing);
  if (cache.get(key)?.fingerprint === fingerprint) return;
  const own = listing.files.length > 0 ? await reader(files, listing, values).catch(() => undefined) : undefined;
  cache.set(key, { fingerprint, columns: own && withPartitions(own, listing, values) });
}

function withPartitions(columns: FileColumns, listing: Listing, values: JsonObject): FileColumns {
  const { fields, complete } = columns;
  const partitions = listing.files[0]?.partitions ?? [];
  const keys = new Set(partitions.map((name) => name.toLowerCase()));
  const own = fields.filter((field) => !keys.has(field.name.toLowerCase()));
  // Another value of a parameter may lead to other files.
  const isFixed = splitPlaceholders(JSON.stringify([values.path, values.options])).every(
    (piece) => typeof piece === 'string',
  );
  const isFollowed = listing.regular && !UNFOLLOWED_OPTIONS.some((name) => hasOption(values, name));
  return {
    ...columns,
    fields: [...own, ...partitions.map((name) => ({ name, type: UNKNOWN }))],
    complete: complete && isFixed && isFollowed && own.length === fields.length,
  };
}

async function readText(files: JobFiles, file: DataFile, limit: number, values: JsonObject): Promise<JsonSample> {
  const encoding = asText(optionOf(values, 'encoding') ?? optionOf(values, 'charset')) || 'utf-8';
  const text = new TextDecoder(encoding).decode(await files.read(file.path, 0, limit));
  if (text.includes('\0')) throw new Error('The file is compressed, or in another encoding.');
  return { text, isWhole: file.size <= limit };
}

/** The reader matches the files' columns by name, so any file that was not read may hold another. */
async function readCsv(files: JobFiles, listing: Listing, values: JsonObject): Promise<FileColumns> {
  const first = listing.files.slice(0, MAX_FILES);
  const samples = await Promise.all(
    first.map((file) => readText(files, file, Math.floor(SAMPLE_BYTES / first.length), values)),
  );
  const headers = samples.map(({ text, isWhole }) => csvColumns(text, isWhole, values));
  const all = headers.flatMap((header) => header?.fields ?? []);
  const fields = new Map(all.toReversed().map((field) => [field.name.toLowerCase(), field]));
  return {
    fields: all.filter((field) => fields.get(field.name.toLowerCase()) === field),
    complete: listing.all && first.length === listing.files.length && headers.every((header) => header?.complete),
    isHeaderEvident: headers.every((header) => header?.isHeaderEvident),
  };
}

async function readJson(files: JobFiles, listing: Listing, values: JsonObject): Promise<FileColumns> {
  const samples: JsonSample[] = [];
  let left = SAMPLE_BYTES;
  for (const file of listing.files) {
    if (left > 0) samples.push(await readText(files, file, left, values));
    left -= file.size;
  }
  const hasPlainTypes = !['primitivesAsString', 'inferTimestamp', 'prefersDecimal'].some((name) =>
    hasOption(values, name),
  );
  return jsonColumns(samples, listing.all && left >= 0, hasPlainTypes);
}

/** The reader merges the files' schemas, so any file that was not read may hold another column. */
async function readParquet(files: JobFiles, listing: Listing): Promise<FileColumns> {
  const schemas = await Promise.all(listing.files.slice(0, MAX_FILES).map((file) => parquetFields(files, file)));
  const merged = new Map<string, StructField>();
  for (const { name, type } of schemas.flat())
    merged.set(name, { name, type: commonType([merged.get(name)?.type ?? type, type]) });
  const isAll = listing.all && schemas.length === listing.files.length;
  const fields = [...merged.values()];
  const areAlike = new Set(schemas.map((schema) => JSON.stringify(schema.map((field) => field.name)))).size === 1;
  const opened = (field: StructField): StructField =>
    field.type.kind === 'struct' ? { ...field, type: { ...field.type, complete: false } } : field;
  return { fields: isAll ? fields : fields.map(opened), complete: isAll && areAlike };
}
