import type { Fields } from '../catalog/field';
import { listOf } from '../catalog/shapes';
import type { JobFiles } from '../job/files';
import { asObject } from '../job/json';
import { ANY_OBJECT, FILE_FIELDS } from '../lint/file-fields';
import type { Problem } from '../lint/problem';
import type { Rule } from '../lint/rule';
import { datePattern } from '../lint/rules/date-pattern';
import { duplicateKey } from '../lint/rules/duplicate-key';
import { invalidParam } from '../lint/rules/invalid-param';
import { invalidValue } from '../lint/rules/invalid-value';
import { nullComparison } from '../lint/rules/null-comparison';
import { quotedColumn } from '../lint/rules/quoted-column';
import { requiredField } from '../lint/rules/required-field';
import { syntax } from '../lint/rules/syntax';
import { unknownField } from '../lint/rules/unknown-field';
import { runRules } from '../lint/run-rules';
import { subjectOf } from '../lint/subject';
import type { KnownClusters, PipelineContext } from './context';
import { PIPELINE_FIELDS, stepFaults, stepFields } from './fields';
import { loadStep, type LoadedStep } from './load-step';
import { runOrder } from './order';
import { parsePipeline, type PipelineDocument } from './pipeline';
import { brokenJob } from './rules/broken-job';
import { duplicateStepId } from './rules/duplicate-step-id';
import { duplicateTable } from './rules/duplicate-table';
import { invalidSchedule } from './rules/invalid-schedule';
import { missingFile } from './rules/missing-file';
import { missingVersion } from './rules/missing-version';
import { missingParam } from './rules/missing-param';
import { misspelledTable } from './rules/misspelled-table';
import { newerNotebookVersion } from './rules/newer-notebook-version';
import { querySyntax } from './rules/query-syntax';
import { readBeforeWrite } from './rules/read-before-write';
import { stepCycle } from './rules/step-cycle';
import { unknownCluster } from './rules/unknown-cluster';
import { unknownStep } from './rules/unknown-step';
import { unreadablePipeline } from './rules/unreadable-pipeline';
import { unrunnableNotebook } from './rules/unrunnable-notebook';

export interface CheckedPipeline {
  document: PipelineDocument;
  /** In the order in which they run. */
  steps: LoadedStep[];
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
export const PIPELINE_RULES: readonly Rule<PipelineContext>[] = [
  syntax,
  duplicateKey,
  unknownField,
  invalidValue,
  missingVersion,
  requiredField,
  invalidParam,
  invalidSchedule,
  unknownCluster,
  duplicateStepId,
  unknownStep,
  stepCycle,
  missingFile,
  brokenJob,
  unrunnableNotebook,
  querySyntax,
  quotedColumn,
  nullComparison,
  datePattern,
  missingParam,
  duplicateTable,
  readBeforeWrite,
  misspelledTable,
  newerNotebookVersion,
];

/** Checks any text, however broken. `files` starts at the pipeline's folder. */
export async function checkPipeline(text: string, files: JobFiles, clusters?: KnownClusters): Promise<CheckedPipeline> {
  const json = parsePipeline(text);
  const refusal = runRules([unreadablePipeline], { json, listKey: 'steps' });
  if (refusal.length > 0) return { document: json, steps: [], problems: refusal };

  const loaded = await Promise.all(json.pipeline.steps.map((step) => loadStep(step, files)));
  const { order: steps, cyclic } = runOrder(loaded);
  const subjects = [
    subjectOf(undefined, PIPELINE_FILE_FIELDS, asObject(json.value)),
    ...loaded.map((step) => subjectOf(step, stepFields(step.values), step.values, stepFaults(step.values))),
  ];
  const problems = runRules(
    PIPELINE_RULES,
    { json, listKey: 'steps', subjects, steps, cyclic, clusters },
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
  return { document: json, steps, problems };
}
