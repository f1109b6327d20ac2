/** Writes a job as Sparquet 0.12 runs it to the same rows, where `exportJob` writes it as the canvas has it. */
import { columnsNamed } from '../../analysis/columns/table';
import { CompileError } from '../../codegen/compile-error';
import type { LintedJob } from '../../diagnostics/lint-job';
import { isBlank } from '../../metamodel/shapes';
import type { JobNode } from '../../model/job';
import { paramsUsedBy } from '../../params/job-params';
import { withoutUndefined, type JsonObject } from '../../syntax/json';
import type { Exported } from '../export';
import { misfitsOf, outlineOf } from '../limits';
import { outputOf } from './outputs';
import { NO_ENVIRONMENT, pastedValues, withDefaults } from './placeholders';
import { sourceOf } from './sources';
import { StepWriter } from './steps';
import { Translation } from './translation';
import { validationsOf } from './validations';

const STAMP = 'ingestion_ts';

/** The job has no errors. Throws a `CompileError` that names each node which Sparquet cannot express. */
export function exportRunnable({ job, columns }: Pick<LintedJob, 'job' | 'columns'>): Exported {
  const translation = new Translation(job, columns);
  const misfits = misfitsOf(translation.graph, { takesLists: true });
  const spec = misfits.length > 0 ? {} : specOf(translation);
  const refusals = [...misfits, ...translation.refusals];
  if (refusals.length > 0) {
    const heading = 'Sparquet 0.12 cannot run this job to the same rows. Change these nodes, or compile it to PySpark.';
    throw new CompileError([heading, ...refusals].join('\n'));
  }
  noteParams(translation);
  return { spec, notes: [...translation.notes] };
}

function specOf(translation: Translation): JsonObject {
  const { job, graph } = translation;
  const { source, shared, rules, outputs } = outlineOf(graph);
  const writer = new StepWriter(translation);
  const { input, steps } = source ? mainSource(source, translation) : { input: {}, steps: [] };
  const settings = { id: 'spark.configs' };
  const configs = withDefaults(job.configs, settings, translation);
  if (JSON.stringify(configs).includes('${env:')) translation.refuse(settings, NO_ENVIRONMENT);
  const spark = withoutUndefined({
    app_name: job.appName || undefined,
    configs: isBlank(configs) ? undefined : configs,
  });
  return withoutUndefined({
    name: job.name || 'job',
    description: job.description || undefined,
    spark: isBlank(spark) ? undefined : spark,
    input,
    transformations: [...steps, ...writer.stepsOf(shared)],
    validations: rules.length > 0 ? validationsOf(rules, translation) : undefined,
    outputs: outputs.map(({ destination, own, branch }) => {
      for (const stop of branch.filter(({ type }) => type === 'stop_if_empty'))
        translation.refuse(stop, 'Sparquet would skip the outputs after this branch too. Put it before the fork.');
      const { output, steps: last } = outputOf(destination, pastedValues(destination, translation), translation);
      const all = [...writer.stepsOf(own, shared), ...last];
      return withoutUndefined({ ...output, transformations: all.length > 0 ? all : undefined });
    }),
  });
}

/** Sparquet sets a column of the main source to the time of the run. */
function mainSource(source: JobNode, translation: Translation): ReturnType<typeof sourceOf> {
  const { input, steps } = sourceOf(source, translation);
  const read = translation.columnsOf(source)?.output;
  if (columnsNamed(read?.columns ?? [], STAMP).length > 0)
    translation.refuse(source, `Sparquet would replace its column ${STAMP} with the time of the run.`);
  else if (!read?.complete) translation.note(source, `If it has a column ${STAMP}, that is lost in Sparquet.`);
  return { input, steps: [{ type: 'drop', columns: [STAMP] }, ...steps] };
}

function noteParams(translation: Translation): void {
  for (const name of paramsUsedBy(translation.job)) {
    const param = translation.job.params.find((each) => each.name === name);
    const untyped = param?.type ? '' : ' Give it a "type", or else text that stands alone in SQL gets no quotes.';
    translation.note(
      { id: `{${name}}` },
      param?.default === undefined
        ? `Sparquet’s caller must give it, and it is pasted in unescaped.${untyped}`
        : 'Sparquet has no defaults, so its default is written in. Without a default it stays a parameter.',
    );
  }
}
