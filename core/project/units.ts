/** What the index keeps of each file: its jobs and steps, and the tables that they name. */
import type { LearnedSchemas, SourceColumns } from '../analysis/columns/model';
import { isAbsolutePath } from '../analysis/locations';
import { isMuted } from '../analysis/muted';
import type { SourceCache } from '../analysis/sources/source-columns';
import { fieldsOf } from '../catalog/catalog';
import { queriesIn } from '../catalog/queries';
import { RULE_VIEW } from '../catalog/rules/table-rules';
import { loadJobText, type LoadedJob } from '../diagnostics/lint-job';
import { shapedValues } from '../metamodel/walk';
import type { JobFiles } from '../model/files';
import { DEFAULT_VIEW } from '../model/implied-views';
import { nameOfHandle } from '../model/links';
import { readJob, type Job, type JobNode } from '../model/job';
import { LAYERS, type Layer } from '../pipeline/model/fields';
import { loadWithInstances } from '../pipeline/model/for-each';
import { WRITER_TYPES } from '../pipeline/model/load-step';
import { isPipelineFile, MAX_STEPS, parsePipeline, warehouseTable, type Step } from '../pipeline/model/pipeline';
import { keyedValues, queryJob } from '../pipeline/model/step-query';
import { asText, type JsonObject } from '../syntax/json';
import { tablesRead } from '../syntax/sql/parse';
import { fileKey, homesOf, type Home } from './places';

/** A node's read or write of a table, with the values that a source or destination would have. */
export interface Access {
  node: string;
  values: JsonObject;
  /** It is in Python or a notebook, so its columns are not followed. */
  isHidden?: boolean;
}

/** A job file, or a pipeline's SQL or notebook step. */
export interface Unit {
  id: string;
  kind: 'job' | 'sql' | 'notebook';
  /** The job or pipeline file's path. */
  file: string;
  folder: string;
  /** A step's nodes have its id, and the last of them writes. */
  job: Job;
  step?: StepFacts;
  sources?: SourceColumns;
  learned?: LearnedSchemas;
  /** Its text is half typed, so what it writes is not yet what it will be. */
  isBroken: boolean;
  reads: Access[];
  writes: Access[];
  /** A notebook's cells. */
  code?: string;
}

export interface StepFacts {
  /** The pipeline file's path. */
  file: string;
  id: string;
  index: number;
  layer: Layer;
  periodColumn: string | undefined;
  homes: Home[];
}

export interface ProjectFile {
  units: Unit[];
  /** Of a pipeline, those whose job exists. `path` is as it is written, and `job` its `fileKey`. */
  jobSteps: (StepFacts & { path: string; job: string })[];
}

export const baseName = (file: string): string => file.replace(/^.*[/\\]/, '');

export const folderOf = (file: string): string => file.replace(/[/\\][^/\\]*$/, '');

export const writerIn = ({ job }: Unit, id: string): JobNode | undefined =>
  job.nodes.findLast((node) => node.id === id);

/** One of its nodes, for a message. */
export function nodeInWords({ file, kind }: Unit, node: string): string {
  return `${kind === 'job' ? 'node' : 'step'} "${node}" of ${baseName(file)}`;
}

/** A table's name in a query, as a source would name it. In a step, a name of one part is in the step's layer. */
export function namedTable(parts: readonly string[], layer?: Layer): JsonObject {
  const [format = '', path = ''] = parts;
  // Spark's own reading of files has none of a source's defaults, and starts a relative path where it pleases.
  if (parts.length === 2 && /^(?:delta|parquet|orc)$/i.test(format) && isAbsolutePath(path)) return { format, path };
  return { format: 'view', path: (parts.length === 1 && layer ? [layer, ...parts] : parts).join('.') };
}

export interface LoadOptions {
  learned?: LearnedSchemas;
  sourceCache?: SourceCache;
}

/** Reads a job or a pipeline, and lints neither. `files` starts at its folder. */
export async function loadProjectFile(
  file: string,
  text: string,
  files: JobFiles,
  options: LoadOptions = {},
): Promise<ProjectFile> {
  return isPipelineFile(file)
    ? loadPipeline(file, text, files)
    : jobFile(file, await loadJobText(text, files, options.sourceCache), options.learned);
}

function jobFile(file: string, { document: json, job, sources }: LoadedJob, learned?: LearnedSchemas): ProjectFile {
  const nodes = job.nodes.filter((node) => !isMuted(node));
  const unit: Unit = {
    id: fileKey(file),
    kind: 'job',
    file,
    folder: folderOf(file),
    job,
    sources,
    learned,
    isBroken: json.syntaxErrors.length > 0,
    reads: nodes.flatMap((node) => readsOf(node, job)),
    writes: nodes.filter(({ type }) => WRITER_TYPES.includes(type)).map(({ id, values }) => ({ node: id, values })),
  };
  return { units: [unit], jobSteps: [] };
}

async function loadPipeline(file: string, text: string, files: JobFiles): Promise<ProjectFile> {
  const json = parsePipeline(text);
  const written = json.tooNew ? [] : json.pipeline.steps.slice(0, MAX_STEPS);
  const steps = await Promise.all(
    written.filter(({ type }) => type !== 'job').map((step) => loadWithInstances(step, files)),
  );
  const folder = folderOf(file);
  const factsOf = (step: Step): StepFacts => {
    const { id, index, layer, periodColumn } = step;
    return { file, id, index, layer, periodColumn, homes: homesOf(json.pipeline, step, folder) };
  };
  const units = steps.flatMap((step): Unit[] => {
    const { id, type: kind, layer, table } = step;
    if (kind !== 'sql' && kind !== 'notebook') return [];
    const job = kind === 'sql' ? queryJob(step) : readJob({ nodes: [{ id, type: kind }] });
    const code = step.notebook?.cells?.map(({ source }) => source).join('\n');
    const own = { format: 'delta', path: table, mode: step.mode, ...keyedValues(step) };
    const hidden = (names: string[]): Access[] =>
      hiddenAccesses(
        id,
        names.filter((name) => name !== table),
      );
    const named = kind === 'sql' ? job.nodes.slice(0, 1).flatMap((node) => readsOf(node, job, layer)) : [];
    // A query may also compute a table's name from the step's parameters.
    const unnamed = step.reads.filter(
      (read) => !named.some(({ values }) => warehouseTable(asText(values.path)) === read),
    );
    return [
      {
        id: `${fileKey(file)}#${id}`,
        kind,
        file,
        folder,
        job,
        step: factsOf(step),
        isBroken: json.syntaxErrors.length > 0,
        reads: [...named, ...hidden([...unnamed, ...tablesIn(code ?? '', READ, layer)])],
        writes: [...(table ? [{ node: id, values: own }] : []), ...hidden(tablesIn(code ?? '', WRITTEN, layer))],
        code,
      },
    ];
  });
  const jobSteps: ProjectFile['jobSteps'] = [];
  for (const step of written.filter(({ type }) => type === 'job')) {
    const path = asText(step.values.job);
    if ((await files.stat(path))?.isFolder === false)
      jobSteps.push({ ...factsOf(step), path, job: fileKey(path, folder) });
  }
  return { units, jobSteps };
}

/** The text of a `python` node's file, and of those that it imports. */
function pythonOf({ values }: JobNode, job: Job): string {
  return [...(job.python?.get(asText(values.file))?.sources.values() ?? [])].join('\n');
}

function readsOf(node: JobNode, job: Job, layer?: Layer): Access[] {
  if (node.type === 'source') return [{ node: node.id, values: node.values }];
  if (node.type === 'python') return hiddenAccesses(node.id, tablesIn(pythonOf(node, job), READ));
  const drawn = [
    DEFAULT_VIEW,
    RULE_VIEW,
    ...viewNamesIn(node.values),
    ...node.links.map(({ handle }) => nameOfHandle(handle)),
  ];
  const isDrawn = ([name = '', ...rest]: string[]): boolean =>
    rest.length === 0 && drawn.some((view) => view?.toLowerCase() === name.toLowerCase());
  return queriesIn(node.values)
    .flatMap((query) => tablesRead(query).tables)
    .flatMap((parts) => (isDrawn(parts) ? [] : [{ node: node.id, values: namedTable(parts, layer) }]));
}

function viewNamesIn(values: JsonObject): string[] {
  return shapedValues(fieldsOf(values), values).flatMap(({ shape, value }) =>
    shape.kind === 'text' && shape.role === 'view' ? [asText(value)] : [],
  );
}

const READ = new RegExp(String.raw`\.table\(\s*['"]([\w.]+)['"]|\b((?:${LAYERS.join('|')})\.\w+)\b(?!\()`, 'gi');
const WRITTEN =
  /\b(?:(?:saveAsTable|insertInto|writeTo|mergeInto)\(\s*['"]|(?:ALTER|CREATE|REPLACE)\s+TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?|(?:INSERT|MERGE)\s+(?:INTO|OVERWRITE)\s+(?:TABLE\s+)?)([\w.]+)/gi;

function tablesIn(code: string, pattern: RegExp, layer?: Layer): string[] {
  return [...code.replaceAll('`', '').matchAll(pattern)].map(([, first, second]) =>
    asText(namedTable((first ?? second ?? '').toLowerCase().split('.'), layer).path),
  );
}

function hiddenAccesses(node: string, tables: string[]): Access[] {
  return [...new Set(tables)].map((path) => ({ node, values: { format: 'view', path }, isHidden: true }));
}
