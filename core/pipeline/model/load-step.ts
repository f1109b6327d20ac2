/** Reads the files that a step names, and works out which tables it reads and writes. */
import { modeOf } from '../../catalog/io/destination';
import { formatOf } from '../../catalog/formats/formats';
import { startsFlow } from '../../catalog/ports';
import { queriesIn } from '../../catalog/queries';
import type { JobFiles } from '../../model/files';
import type { Job, JobNode } from '../../model/job';
import { asText, type JsonObject } from '../../syntax/json';
import { MAX_FILE_CHARACTERS } from '../../syntax/json-document';
import { lintJob, type LintedJob } from '../../diagnostics/lint-job';
import { tablesRead } from '../../syntax/sql/parse';
import { LAYERS } from './fields';
import { maintainedBy } from './maintain';
import { NotebookError, runnableCells, statementsOf, type Cell } from './notebook';
import { warehouseTable, type Step } from './pipeline';
import { publishedVersions, readPublished } from './published';

export interface LoadedStep extends Step {
  /** Undefined where its file is missing. */
  job?: LintedJob;
  notebook?: {
    versions: number[];
    /** Undefined where the pinned version is missing, or `fault` says why it cannot run. */
    cells?: Cell[];
    fault?: string;
  };
  /** The warehouse tables that it is known to read. */
  reads: string[];
  writes: { table: string; replaces: boolean }[];
  /** It also reads, or writes, files or stores outside the warehouse. */
  readsElsewhere: boolean;
  writesElsewhere: boolean;
  /** It may touch tables that cannot be told from its text. */
  isOpaque: boolean;
  /** The layers and tables that a maintain step looks after. */
  maintains?: string[];
  /** What runs in the place of a step with `for_each`, and for each of those, where it comes from. */
  instances?: LoadedStep[];
  instanceOf?: { step: LoadedStep; set: JsonObject };
}

export const WRITER_TYPES = ['destination', 'report', 'quarantine_valid', 'quarantine_invalid'];

export const writesTable = (step: LoadedStep, name: string): boolean => step.writes.some(({ table }) => table === name);

/** Its id in the file. */
export const writtenId = ({ id, instanceOf }: LoadedStep): string => instanceOf?.step.id ?? id;

/** The field that names what a step reads. */
export const readingField = ({ type }: Step): string => ({ sql: 'query', maintain: 'tables' })[type] ?? type;

export const folderOf = (file: string): string => file.replace(/[^/\\]*$/, '');

export async function loadStep(step: Step, files: JobFiles): Promise<LoadedStep> {
  const writes = step.table ? [{ table: step.table, replaces: step.mode === 'overwrite' }] : [];
  const plain: LoadedStep = {
    ...step,
    reads: [],
    writes,
    readsElsewhere: false,
    writesElsewhere: false,
    isOpaque: false,
  };
  if (step.type === 'sql')
    return { ...plain, ...queryUse([asText(step.values.query)], (name) => [`${step.layer}.${name}`]) };
  if (step.type === 'job') {
    const job = await loadJob(asText(step.values.job), files);
    return job ? { ...plain, job, ...jobUse(job.job) } : plain;
  }
  if (step.type === 'maintain') {
    const maintains = maintainedBy(step.values, step.layer, LAYERS);
    return { ...plain, maintains, reads: maintains.flatMap((name) => warehouseTable(name) ?? []) };
  }
  if (step.type !== 'notebook') return plain;
  const notebook = await loadNotebook(asText(step.values.notebook), Number(step.values.version), files);
  const cells = notebook.cells ?? [];
  const views = viewsMadeIn(cells);
  const statements = cells.flatMap((cell) => (cell.language === 'sql' ? statementsOf(cell) : []));
  const use = queryUse(
    statements.map(({ text }) => text),
    (name) => (views.includes(name.toLowerCase()) ? [] : [`${step.layer}.${name}`]),
  );
  const python = cells.filter(({ language }) => language === 'python').map(({ source }) => source);
  const named = python.flatMap((source) => [...source.matchAll(/^[^#\n]*\.table\(\s*['"]([\w.]+)['"]/gm)]);
  const reads = [...use.reads, ...named.flatMap(([, name = '']) => warehouseTable(name) ?? [])];
  return { ...plain, ...use, notebook, reads, isOpaque: use.isOpaque || python.length > 0 };
}

function viewsMadeIn(cells: Cell[]): string[] {
  return cells
    .flatMap(({ source }) => [...source.matchAll(/(?:\bVIEW\s+`?|TempView\(\s*['"])(\w+)/gi)])
    .map(([, name = '']) => name.toLowerCase());
}

async function loadJob(path: string, files: JobFiles): Promise<LintedJob | undefined> {
  const facts = path ? await files.stat(path) : undefined;
  if (!facts || facts.isFolder) return undefined;
  const within = (name: string): string => (/^([/\\]|\w+:)/.test(name) ? name : folderOf(path) + name);
  const jobFiles: JobFiles = {
    stat: (name) => files.stat(within(name)),
    list: (name) => files.list(within(name)),
    read: (name, start, end) => files.read(within(name), start, end),
  };
  return lintJob(new TextDecoder().decode(await files.read(path, 0, MAX_FILE_CHARACTERS + 1)), jobFiles);
}

async function loadNotebook(
  draft: string,
  version: number,
  files: JobFiles,
): Promise<NonNullable<LoadedStep['notebook']>> {
  const versions = draft ? await publishedVersions(draft, files) : [];
  if (!versions.includes(version)) return { versions };
  try {
    return { versions, cells: runnableCells(await readPublished(draft, version, files)) };
  } catch (error) {
    if (!(error instanceof NotebookError)) throw error;
    return { versions, fault: error.message };
  }
}

/** `fullName` gives the table that a name of one part stands for; none where it is a view. */
function queryUse(
  queries: string[],
  fullName: (name: string) => string[],
): Pick<LoadedStep, 'reads' | 'readsElsewhere' | 'isOpaque'> {
  const found = queries.map(tablesRead);
  const names = found
    .flatMap(({ tables }) => tables)
    .flatMap((parts) => (parts.length > 1 ? [parts.join('.')] : fullName(parts[0] ?? '')));
  return {
    reads: names.flatMap((name) => warehouseTable(name) ?? []),
    readsElsewhere: names.some((name) => !warehouseTable(name)),
    isOpaque: found.some(({ certain }) => !certain),
  };
}

/** The warehouse table that a source or destination names, if any. */
export function tableOf({ values }: JobNode): string | undefined {
  const format = formatOf(asText(values.format))?.format;
  return format === 'delta' || format === 'view' ? warehouseTable(asText(values.path)) : undefined;
}

export function jobUse(
  job: Job,
): Pick<LoadedStep, 'reads' | 'writes' | 'readsElsewhere' | 'writesElsewhere' | 'isOpaque'> {
  const nodes = job.nodes.filter(({ muted }) => !muted);
  const sources = nodes.filter(({ type }) => type === 'source');
  const writers = nodes.filter(({ type }) => WRITER_TYPES.includes(type));
  const queries = nodes.flatMap(({ values }) => queriesIn(values));
  const use = queryUse(queries, () => []);
  return {
    reads: [...use.reads, ...sources.flatMap((node) => tableOf(node) ?? [])],
    writes: writers.flatMap((node) => {
      const table = tableOf(node);
      return table ? [{ table, replaces: modeOf(node.values) === 'overwrite' && !node.values.replace_where }] : [];
    }),
    readsElsewhere: use.readsElsewhere || nodes.filter(startsFlow).some((node) => !tableOf(node)),
    writesElsewhere: writers.some((node) => node.type === 'destination' && !tableOf(node)),
    isOpaque:
      use.isOpaque ||
      nodes.some(({ type }) => type === 'python') ||
      [...sources, ...writers].some(
        ({ values }) =>
          /^[^/]*\{[^/]*$/.test(asText(values.path)) && formatOf(asText(values.format))?.format === 'delta',
      ),
  };
}
