/** The jobs that a new one can start from. */
import sources from 'folder-text:examples/templates';
import { printJob } from '../syntax/print-json';
import { layOut } from '../layout/lay-out';
import { JOB_VERSION, readJob } from '../model/job';
import { asList, asObject, asText, type JsonObject } from '../syntax/json';

export interface Template {
  key: string;
  title: string;
  description: string;
}

const TITLES = {
  ingest: 'Ingest with a check',
  aggregate: 'Join and aggregate',
  merge: 'Merge one day',
  landing: 'New files of a landing folder',
  database: 'Changed rows of a database table',
  dimension: 'Dimension with history',
};

const FORMATS_BY_EXTENSION: Record<string, string> = {
  csv: 'csv',
  tsv: 'csv',
  json: 'json',
  jsonl: 'json',
  ndjson: 'json',
  parquet: 'parquet',
  xlsx: 'excel',
};

const jobOf = (key: string): JsonObject => JSON.parse(sources[`${key}/${key}.job.json`] ?? '{}') as JsonObject;

export const TEMPLATES: readonly Template[] = Object.entries(TITLES).map(([key, title]) => ({
  key,
  title,
  description: asText(jobOf(key).description),
}));

/** A new job's text, and its sample data by path from the job's folder. Its files lie in folders of its own name. */
export function fromTemplate(key: string, name: string): { job: string; data: Record<string, string> } {
  const moved = (path: string): string => path.replace('/', `/${plainName(name)}/`);
  const job = jobOf(key);
  const nodes = asList(job.nodes)
    .map(asObject)
    .map((node) => (node.path ? { ...node, path: moved(asText(node.path)) } : node));
  const data = Object.entries(sources).filter(([path]) => path.startsWith(`${key}/data/`));
  return {
    job: laidOut({ ...job, name, nodes }),
    data: Object.fromEntries(data.map(([path, text]) => [moved(path.slice(key.length + 1)), text])),
  };
}

/** A job that reads the file beside it, and writes its rows as Parquet. Undefined for a kind of file that it cannot tell. */
export function fromDataFile(fileName: string, name: string): string | undefined {
  const format = FORMATS_BY_EXTENSION[fileName.split('.').at(-1)?.toLowerCase() ?? ''];
  if (!format) return undefined;
  const nodes = [
    // Spark reads a path as a pattern.
    { id: 'rows', type: 'source', format, path: fileName.replace(/[*?[\]{}]/g, '\\$&') },
    { id: 'result', type: 'destination', input: 'rows', format: 'parquet', path: `out/${plainName(name)}` },
  ];
  return laidOut({ version: JOB_VERSION, name, nodes });
}

const plainName = (name: string): string => name.replace(/[^\p{L}\p{N}-]+/gu, '_').replace(/^_|_$/g, '') || 'job';

function laidOut(job: JsonObject): string {
  return printJob({
    ...job,
    layout: Object.fromEntries([...layOut(readJob(job).nodes)].map(([id, position]) => [id, [...position]])),
  });
}
