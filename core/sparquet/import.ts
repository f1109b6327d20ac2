import { visit } from 'jsonc-parser';
import { fieldsOf } from '../catalog/catalog';
import { isBlank } from '../metamodel/shapes';
import { shapedValues } from '../metamodel/walk';
import type { JobFiles } from '../model/files';
import { JOB_VERSION, readJob, type JobNode } from '../model/job';
import { asObject, asText, asTexts, withoutUndefined, type Json, type JsonObject } from '../syntax/json';
import { lineAt, parseJson } from '../syntax/json-document';
import { placeholderNames } from '../syntax/placeholders';
import { layOut } from '../layout/lay-out';
import { ImportError, listAt, NodeImporter, objectAt } from '../includes/node-importer';
import { expandIncludes } from '../includes/expand-includes';
import { nameOfHandle } from '../model/links';

export { ImportError };

export interface Imported {
  /** The job file's value, for `printJob`. */
  job: JsonObject;
  /** Each change of meaning. */
  notes: string[];
}

const TOP_LEVEL_KEYS = [
  'name',
  'description',
  'params',
  'spark',
  'input',
  'transformations',
  'validations',
  'output',
  'outputs',
];

export const mentionsIngestionTime = (value: Json): boolean => /\bingestion_ts\b/i.test(JSON.stringify(value));

/**
 * Reads a job in Sparquet's JSON language, or throws an `ImportError`. `files` starts at the new job's folder, and
 * `specFolder` is the way from there, with forward slashes, to where the old job's paths start.
 */
export async function importJob(text: string, files: JobFiles, specFolder = ''): Promise<Imported> {
  const spec = readSpec(text);
  const rebase = (path: string): string =>
    specFolder && !/^([/\\{$]|\w+:)/.test(path) ? `${specFolder}/${path}` : path;
  let importer = importNodes(spec, rebase, false);
  const { job: expanded } = await expandIncludes(readJob({ nodes: importer.nodes }), files);
  const included = expanded.nodes.filter(({ includedBy }) => includedBy);
  const usesIngestionTime = expanded.nodes.some(
    ({ values }) => mentionsIngestionTime(values) || mergesEveryColumn(values),
  );
  if (usesIngestionTime && !asObject(spec.input).keep_ingestion_ts) importer = importNodes(spec, rebase, true);

  const { notes } = importer;
  const nodes = withViewsListed(
    importer.nodes,
    included.some(({ type }) => type === 'sql'),
  );
  if (!usesIngestionTime)
    notes.push('Sparquet adds a column ingestion_ts. The job does not refer to it, so it is not added.');
  if (specFolder && included.some(({ type }) => type === 'source')) {
    notes.push('Paths inside included files now start at the new job’s folder. Check them.');
  }
  const ignored = Object.keys(spec).filter((key) => !TOP_LEVEL_KEYS.includes(key));
  notes.push(...ignored.map((key) => `Sparquet ignores "${key}", so it was dropped.`));
  const { master, ...spark } = asObject(spec.spark);
  if (master !== undefined) notes.push('"spark.master" was dropped. Clusters are chosen in jobgraph.json.');

  const params = { ...declarations(expanded.nodes, spark, notes), ...asObject(spec.params) };
  const job = withoutUndefined({
    version: JOB_VERSION,
    name: spec.name,
    description: spec.description,
    params: isBlank(params) ? undefined : params,
    on_failure: onFailure(asObject(spec.validations), notes),
    spark: isBlank(spark) ? undefined : spark,
    nodes,
    layout: Object.fromEntries([...layOut(readJob({ nodes }).nodes)].map(([id, position]) => [id, [...position]])),
  });
  return { job, notes };
}

/** `UPDATE SET *` and `INSERT *` need each column of the table, and one that Sparquet has filled has `ingestion_ts`. */
const mergesEveryColumn = ({ merge_actions: actions }: JsonObject): boolean =>
  asTexts(actions).some((action) => action.endsWith('*'));

function readSpec(text: string): JsonObject {
  const { value, syntaxErrors } = parseJson(text);
  const [broken] = syntaxErrors;
  if (broken) {
    const advice = text.charAt(broken.offset).match(/[{\w]/) ? ' A {parameter} must be inside double quotes.' : '';
    throw new ImportError(`Line ${lineAt(text, broken.offset)}: ${broken.message}${advice}`);
  }
  visit(text, {
    onLiteralValue(literal: unknown, offset, length) {
      const digits = text.slice(offset, offset + length);
      if (typeof literal === 'number' && /^-?\d+$/.test(digits) && BigInt(digits).toString() !== String(literal))
        throw new ImportError(`Line ${lineAt(text, offset)}: ${digits} would lose its last digits. Put it in quotes.`);
    },
  });
  const spec = objectAt(value, 'The job');
  if (spec.nodes && !spec.input)
    throw new ImportError('This is a Jobgraph job already. Give it a name that ends in .job.json.');
  return spec;
}

function importNodes(spec: JsonObject, rebase: (path: string) => string, addsIngestionTime: boolean): NodeImporter {
  const overwriteMode = asObject(asObject(spec.spark).configs)['spark.sql.sources.partitionOverwriteMode'];
  const importer = new NodeImporter({ rebase, overwriteMode });
  const validations = asObject(spec.validations);
  let trunk = importer.source(spec.input, 'input');
  if (addsIngestionTime) {
    const stamp = { type: 'with_column', input: trunk, column: 'ingestion_ts', expression: 'current_timestamp()' };
    trunk = importer.add('ingestion_ts', stamp);
  }
  trunk = importer.transforms(spec.transformations, trunk, 'transformations');
  const rules = listAt(validations.rules, 'validations.rules');
  trunk = rules.reduce<string>((last, rule, index) => importer.rule(rule, last, `validations.rules[${index}]`), trunk);

  const outputs = isBlank(spec.outputs) ? [objectAt(spec.output, 'output')] : listAt(spec.outputs, 'outputs');
  outputs.forEach((output, index) => importer.destination('destination', output, trunk, `outputs[${index}]`));
  if (outputs.length > 1 && /"stop_if_empty"/.test(JSON.stringify(outputs))) {
    importer.notes.push('A stop_if_empty inside an output now skips that output alone, not the run.');
  }

  const { columns, ...report } = asObject(validations.report);
  if (columns) importer.notes.push('validations.report: Sparquet ignores "columns" here, so it was dropped.');
  const { valid, invalid } = asObject(validations.outputs);
  for (const [type, output] of Object.entries({ report, quarantine_valid: valid, quarantine_invalid: invalid })) {
    if (isBlank(output)) continue;
    if (rules.length > 0) importer.destination(type, output, undefined, `validations (${type})`);
    else importer.notes.push(`The ${type} was dropped, because there are no rules to feed it.`);
  }
  if (!isBlank(valid ?? invalid) && rules.some((rule) => /^(missing|invalid)_/.test(asText(asObject(rule).type)))) {
    importer.notes.push('The rows that missing and invalid metrics count now go to the quarantine too.');
  }
  if (validations.cache !== undefined)
    importer.notes.push('"validations.cache" was dropped. Rules share one pass over the rows.');
  return importer;
}

/** Lists in `inputs` the earlier views that each query reads. Those of included files have no link to list. */
function withViewsListed(nodes: JsonObject[], includesQueries: boolean): JsonObject[] {
  return readJob({ nodes }).nodes.map(({ values, links }) => {
    const views = links.flatMap(({ handle, from, implied }) => (implied ? [[nameOfHandle(handle), from]] : []));
    return views.length > 0 && !includesQueries
      ? { ...values, inputs: Object.fromEntries(views) as JsonObject }
      : values;
  });
}

function onFailure(validations: JsonObject, notes: string[]): string | undefined {
  if ((validations.on_failure ?? 'fail') !== 'fail') return 'warn';
  if (validations.report ?? validations.outputs) {
    notes.push('When a rule fails, the report and the invalid rows are now written before the run fails.');
  }
  return undefined;
}

function declarations(nodes: JobNode[], spark: JsonObject, notes: string[]): JsonObject {
  const values = nodes.flatMap((node) => shapedValues(fieldsOf(node.values), node.values));
  const paramsIn = (text: string): string[] => placeholderNames(text, 'param');
  const inSql = new Set(values.flatMap(({ shape, value }) => (shape.kind === 'sql' ? paramsIn(asText(value)) : [])));
  if (inSql.size > 0) {
    const names = [...inSql].map((name) => `{${name}}`).join(', ');
    notes.push(`In SQL, a parameter is now a value and never syntax (${names}). For a name, write IDENTIFIER({name}).`);
  }
  const texts = [...values.map(({ value }) => value), ...Object.values(asObject(spark.configs))].map(asText);
  return Object.fromEntries(texts.flatMap(paramsIn).map((name) => [name, {}]));
}
