import type { Fields } from '../metamodel/field';
import { listOf } from '../metamodel/shapes';
import type { JobFiles } from '../model/files';
import { asObject } from '../syntax/json';
import { ANY_OBJECT, FILE_FIELDS } from '../catalog/file-fields';
import { blockingProblems, type Problem } from '../diagnostics/framework/problem';
import type { Diagnostic } from '../diagnostics/framework/diagnostic';
import { datePattern } from '../diagnostics/handlers/date-pattern';
import { duplicateKey } from '../diagnostics/handlers/duplicate-key';
import { invalidParam } from '../diagnostics/handlers/invalid-param';
import { invalidValue } from '../diagnostics/handlers/invalid-value';
import { invalidPattern } from '../diagnostics/handlers/invalid-pattern';
import { keyedColumns } from '../diagnostics/handlers/keyed-columns';
import { qualifyClause } from '../diagnostics/handlers/qualify-clause';
import { nullComparison } from '../diagnostics/handlers/null-comparison';
import { outerJoinWhere } from '../diagnostics/handlers/outer-join-where';
import { quotedColumn } from '../diagnostics/handlers/quoted-column';
import { requiredField } from '../diagnostics/handlers/required-field';
import { syntax } from '../diagnostics/handlers/syntax';
import { unknownDiagnostic } from '../diagnostics/handlers/unknown-diagnostic';
import { unknownField } from '../diagnostics/handlers/unknown-field';
import { withoutIgnored } from '../diagnostics/framework/ignoring';
import { runDiagnostics } from '../diagnostics/framework/run-diagnostics';
import { subjectOf } from '../diagnostics/framework/subject';
import type { KnownClusters, PipelineContext, PipelineFacts } from './model/lint-context';
import { PIPELINE_FIELDS, pipelineFaults, stepFaults, stepFields } from './model/fields';
import { loadWithInstances } from './model/for-each';
import type { LoadedStep } from './model/load-step';
import { runOrder } from './model/order';
import { parsePipeline, type PipelineDocument } from './model/pipeline';
import { analyseQuery, type StepQuery } from './model/step-query';
import { brokenJob } from './diagnostics/broken-job';
import { catalogInName } from './diagnostics/catalog-in-name';
import { duplicateStepId } from './diagnostics/duplicate-step-id';
import { duplicateTable } from './diagnostics/duplicate-table';
import { invalidAlerts } from './diagnostics/invalid-alerts';
import { invalidForEach } from './diagnostics/invalid-for-each';
import { invalidSchedule } from './diagnostics/invalid-schedule';
import { missingFile } from './diagnostics/missing-file';
import { missingVersion } from './diagnostics/missing-version';
import { missingParam } from './diagnostics/missing-param';
import { misspelledTable } from './diagnostics/misspelled-table';
import { newerNotebookVersion } from './diagnostics/newer-notebook-version';
import { ambiguousQueryColumn, unknownQueryColumn } from './diagnostics/query-columns';
import { querySyntax } from './diagnostics/query-syntax';
import { readBeforeWrite } from './diagnostics/read-before-write';
import { stepBreaksReader } from './diagnostics/step-breaks-reader';
import { stepCycle } from './diagnostics/step-cycle';
import { unknownCluster } from './diagnostics/unknown-cluster';
import { unknownStep } from './diagnostics/unknown-step';
import { unreadablePipeline } from './diagnostics/unreadable-pipeline';
import { unrunnableNotebook } from './diagnostics/unrunnable-notebook';

export interface LintedPipeline {
  document: PipelineDocument;
  /** In the order in which they run. */
  steps: LoadedStep[];
  /** Of its SQL steps. */
  queries: ReadonlyMap<LoadedStep, StepQuery>;
  /** A problem's `node` is a step's id. Where it has a fix, the intents' paths start at the top of the file. */
  problems: Problem[];
}

/** Every key at the top of a pipeline file. */
export const PIPELINE_FILE_FIELDS: Fields = {
  ...Object.fromEntries(Object.entries(FILE_FIELDS).filter(([key]) => key === '$schema' || key === 'version')),
  ...PIPELINE_FIELDS,
  steps: { label: 'Steps', help: 'The jobs, queries and notebooks.', shape: listOf(ANY_OBJECT) },
};

/** Causes come before their effects. */
export const PIPELINE_DIAGNOSTICS: readonly Diagnostic<PipelineContext>[] = [
  syntax,
  duplicateKey,
  unknownField,
  invalidValue,
  missingVersion,
  requiredField,
  invalidParam,
  invalidSchedule,
  invalidAlerts,
  unknownCluster,
  duplicateStepId,
  unknownStep,
  stepCycle,
  missingFile,
  brokenJob,
  unrunnableNotebook,
  querySyntax,
  catalogInName,
  unknownQueryColumn,
  ambiguousQueryColumn,
  keyedColumns(({ queries }) => [...queries.values()].map(({ columns }) => columns)),
  quotedColumn,
  nullComparison,
  invalidPattern,
  qualifyClause,
  outerJoinWhere,
  datePattern,
  invalidForEach,
  missingParam,
  duplicateTable,
  readBeforeWrite,
  misspelledTable,
  stepBreaksReader,
  newerNotebookVersion,
  unknownDiagnostic(() => PIPELINE_DIAGNOSTICS),
];

/** Lints any text, however broken. `files` starts at the pipeline's folder, and the project turns off `ignored`. */
export async function lintPipeline(
  text: string,
  files: JobFiles,
  clusters?: KnownClusters,
  ignored?: readonly string[],
  project?: PipelineFacts,
): Promise<LintedPipeline> {
  const json = parsePipeline(text);
  const refusal = runDiagnostics([unreadablePipeline], { json, listKey: 'steps' });
  if (refusal.length > 0) return { document: json, steps: [], queries: new Map(), problems: refusal };

  // In turn, since to lint all its jobs at once would hold up the editor for as long.
  const loaded: LoadedStep[] = [];
  for (const step of json.pipeline.steps) loaded.push(await loadWithInstances(step, files));
  const { order: steps, cyclic } = runOrder(loaded);
  const queries = new Map<LoadedStep, StepQuery>();
  for (const step of steps) {
    const query = analyseQuery(step, project?.tablesOf(json.pipeline, step));
    if (query) queries.set(step, query);
  }
  const subjects = [
    subjectOf(undefined, PIPELINE_FILE_FIELDS, asObject(json.value), pipelineFaults(asObject(json.value))),
    ...loaded.map((step) => subjectOf(step, stepFields(step.values), step.values, stepFaults(step.values))),
  ];
  const problems = runDiagnostics(
    PIPELINE_DIAGNOSTICS,
    { json, listKey: 'steps', subjects, steps, cyclic, queries, clusters, project },
    (report) => ({
      ...report,
      // Intents address a job's nodes by id. A step is addressed by its place.
      fixes: report.fixes?.map((fix) => ({
        ...fix,
        intents: fix.intents.map((intent) =>
          'path' in intent && report.owner && intent.node !== undefined
            ? { ...intent, node: undefined, path: ['steps', report.owner.index, ...intent.path] }
            : intent,
        ),
      })),
    }),
  );
  return { document: json, steps, queries, problems: withoutIgnored(problems, json.value, ignored) };
}

/** The problems that count against a run or an export: none of the `spared` settings, nor of a job that `force` lets run. */
export function weighedProblems({ problems, steps }: LintedPipeline, spared: string[], force = false): Problem[] {
  const isForced = (id: string | undefined): boolean =>
    blockingProblems(steps.find((step) => step.id === id)?.job?.problems ?? [], { force }).length === 0;
  return problems.filter(({ code, node, path }) =>
    node === undefined ? !spared.includes(String(path[0])) : code !== 'broken-job' || !isForced(node),
  );
}
