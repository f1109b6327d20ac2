/** Whether a step reads what it writes. To run such a step again is not to get the same rows again. */
import { hasOption, optionOf } from '../../catalog/formats/options';
import type { Job, JobNode } from '../../model/job';
import type { JsonObject } from '../../syntax/json';
import { locationOf } from '../../analysis/locations';
import { jobUse, tableOf, viewsMadeIn, type LoadedStep } from './load-step';

/** Imports, prints that do not ask Spark, and comments with no quote in them. */
const READS_NOTHING = /^[ \t]*(from\s+[\w.]+\s+import\b|print\((?!.*spark)|#).*|#[^'"\n]*$/gm;

/** These tell two tables or topics of one name apart. */
const SERVER_OPTIONS = ['host', 'port', 'database', 'url', 'dbtable', 'bootstrap_servers'];

/** Tells the job's writers whose place it also reads. */
export function alsoReadBy(job: Job): (writer: JobNode) => boolean {
  const { reads } = jobUse(job);
  const sources = job.nodes.filter(({ type, muted }) => type === 'source' && !muted);
  return (writer) =>
    reads.includes(tableOf(writer) ?? '') || sources.some(({ values }) => isSamePlace(values, writer.values));
}

function isSamePlace(read: JsonObject, written: JsonObject): boolean {
  const place = (values: JsonObject): string | undefined =>
    locationOf({ ...values, options: {} }, undefined)?.join('/');
  const differs = (name: string): boolean =>
    hasOption(read, name) &&
    hasOption(written, name) &&
    String(optionOf(read, name)) !== String(optionOf(written, name));
  return place(read) === place(written) && !SERVER_OPTIONS.some(differs);
}

/** Of a SQL or notebook step. Python is judged by the names that it holds. */
export function readsOwnTable({ reads, notebook, table = '' }: LoadedStep): boolean {
  const cells = notebook?.cells ?? [];
  const lastSql = cells.findLastIndex(({ language }) => language === 'sql');
  const [layer, name = ''] = table.split('.');
  const withClause = new RegExp(String.raw`\b${name}\s+AS\s*\(`, 'i');
  const isLocalName = viewsMadeIn(cells).includes(name) || cells.some(({ source }) => withClause.test(source));
  const spellings = [
    String.raw`(\b${layer}|\{(CAMADA|LAYER)\})\.${name}\b`,
    ...(isLocalName ? [] : [String.raw`(\b(from|join)\s+|\.table\(\s*['"])${name}\b`]),
    // With no SQL cell, these name an empty stand-in.
    ...(lastSql < 0 ? [] : [String.raw`\b(TABELA_ALVO|TARGET_TABLE)\b`]),
  ];
  const named = new RegExp(spellings.join('|'), 'i');
  const beforeWrite = lastSql < 0 ? cells : cells.slice(0, lastSql);
  return (
    reads.includes(table) ||
    beforeWrite.some(({ language, source }) => language === 'python' && named.test(source.replace(READS_NOTHING, '')))
  );
}
