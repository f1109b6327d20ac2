import { analyseColumns } from '../analysis/columns/analyse';
import type { ColumnAnalysis, LearnedSchemas, SourceColumns } from '../analysis/columns/model';
import type { JobFacts } from '../analysis/columns/project-facts';
import { loadSourceColumns, type SourceCache } from '../analysis/sources/source-columns';
import type { JobFiles } from '../model/files';
import { parseJob, readJob, type Job, type JobDocument } from '../model/job';
import { asList, asObject, asText } from '../syntax/json';
import { expandIncludes, type Expansion } from '../includes/expand-includes';
import { withPythonFiles } from '../includes/python-files';
import { withListedParams } from '../params/listed-params';
import { JobContext } from './context/job-context';
import { JOB_DIAGNOSTICS, FATAL_DIAGNOSTICS } from './job-diagnostics';
import { suggestPaths } from '../analysis/sources/path-suggestions';
import type { Problem } from './framework/problem';
import type { Report } from './framework/diagnostic';
import { withoutIgnored } from './framework/ignoring';
import { runDiagnostics } from './framework/run-diagnostics';

export interface LintOptions {
  learned?: LearnedSchemas;
  /** Kept between lint passes over one job, so that only data files that changed are read again. */
  sourceCache?: SourceCache;
  /** The job's folder, which lets a relative path be compared with an absolute one. */
  folder?: string;
  /** The codes that the project turns off. */
  ignored?: readonly string[];
  /** The sources whose files' columns are to count as unknown. */
  unread?: readonly string[];
  /** Without it, the job is judged by itself. */
  project?: JobFacts;
}

export interface LintedJob {
  document: JobDocument;
  /** The document's job with its includes expanded. Where no problem blocks it, it is ready for the compiler. */
  job: Job;
  columns: ColumnAnalysis;

  /** In the order of the text. */
  problems: Problem[];
}

/** A job with all that it reads from other files. */
export interface LoadedJob extends Pick<LintedJob, 'document' | 'job'> {
  sources: SourceColumns;
  faults: Expansion['faults'];
  /** Why nothing else is said of it. Its job is then empty. */
  refusal?: Problem;
}

export async function loadJobText(text: string, files: JobFiles, sourceCache?: SourceCache): Promise<LoadedJob> {
  const json = parseJob(text);
  const refusedAsWritten = refuse(json, asList(asObject(json.value).nodes).length);
  if (refusedAsWritten) return refusedAsWritten;
  const { job: expanded, faults } = await expandIncludes(json.job, files);
  const refusedWithIncludes = refuse(json, expanded.nodes.length);
  if (refusedWithIncludes) return refusedWithIncludes;
  const job = await withPythonFiles({ ...expanded, nodes: expanded.nodes.map(withListedParams) }, files);
  return { document: json, job, faults, sources: await loadSourceColumns(job, files, sourceCache) };
}

/** Lints any text, however broken. */
export async function lintJob(text: string, files: JobFiles, options: LintOptions = {}): Promise<LintedJob> {
  const { document: json, job, faults, sources: read, refusal } = await loadJobText(text, files, options.sourceCache);
  if (refusal) return { document: json, job, columns: analyseColumns(job), problems: [refusal] };
  const sources = new Map([...read].filter(([id]) => !options.unread?.includes(id)));
  const columns = analyseColumns(job, sources, options.learned, options.project?.tablesOf(job));
  const pathSuggestions = await suggestPaths(job, files);
  const context = new JobContext(
    json,
    job,
    sources,
    pathSuggestions,
    columns,
    faults,
    options.folder,
    options.project?.breaks,
  );
  const problems = runDiagnostics(JOB_DIAGNOSTICS, context, (report) => onItsInclude(report, context));
  return { document: json, job, columns, problems: withoutIgnored(problems, json.value, options.ignored) };
}

function refuse(json: JobDocument, nodeCount: number): LoadedJob | undefined {
  const [refusal] = runDiagnostics(FATAL_DIAGNOSTICS, { json, nodeCount, listKey: 'nodes' });
  return refusal && { document: json, job: readJob({}), sources: new Map(), faults: [], refusal };
}

/** A transform from another file has no text here, so its problems are shown on the path of its `include`. */
function onItsInclude(report: Report, { graph, written }: JobContext): Report | undefined {
  const transform = report.owner?.includedBy === undefined ? undefined : graph.node(report.owner.id);
  const include = written.node(transform?.includedBy);
  if (!transform || !include) return report;
  const [field] = report.path;
  // The include's own condition is copied onto its transforms, and is reported where it is written.
  if (field === 'skip_if_false' && transform.values[field] === include.values[field]) return undefined;
  const where = `${asText(include.values.path)}, step ${transform.id.slice(include.id.length + 1)}${field ? `, "${field}"` : ''}`;
  const fixes = report.fixes?.filter(({ intents }) => !JSON.stringify(intents).includes(JSON.stringify(transform.id)));
  return {
    owner: include,
    path: ['path'],
    severity: report.severity,
    message: `In ${where}: ${report.message}`,
    fixes,
  };
}
