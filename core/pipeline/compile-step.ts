/** Turns one step of one run into a script. */
import { readJob, type Job, type Param } from '../model/job';
import { accumulates, isKeyed, mergeArguments } from '../catalog/io/merge-fields';
import { isBlank } from '../metamodel/shapes';
import { asText, asTexts, type JsonObject } from '../syntax/json';
import { splitPlaceholders } from '../syntax/placeholders';
import { compileToPySpark, type CompileOptions } from '../codegen/compile';
import type { ValueWriter } from '../metamodel/node-writer';
import { call, list, literal, type Python } from '../syntax/python';
import type { Script } from '../codegen/script';
import type { RunResult } from '../run/result';
import type { LoadedStep } from './model/load-step';
import { isQuery, statementsOf, type Cell } from './model/notebook';
import { markersIn } from './model/notebook-widgets';
import { type Period, type Pipeline } from './model/pipeline';
import { RUN_PARAMS } from '../model/run-params';
import { inPeriod, limitedToPeriod } from './reprocess';
import { addingOnce, appendedBefore, writeOnce } from './retry/write-once';

export interface PipelineEnvironment {
  pipeline: Pipeline;
  /** The pipeline file's folder; in an export, from where the script's relative paths start. */
  folder: string;
  /** Every value that the step gets. */
  params: JsonObject;
}

export interface StepRun extends PipelineEnvironment {
  /** Marks the step's Delta commits. Parameters are filled into it, and into the period. */
  commitTag: string;
  period: Period | undefined;
  /** How it went the last time, if this is a retry. */
  earlier: RunResult | undefined;
  /** For a script that only looks at the step's job. */
  options?: Pick<CompileOptions, 'inspect' | 'load' | 'standalone'>;
  /** For an orchestrator, which tells the script its attempt. */
  exported?: { retryRefusal: string | undefined };
}

export function compileStep(step: LoadedStep, run: StepRun): { job: Job; script: Script } {
  const period = run.period && step.periodColumn ? inPeriod(step.periodColumn, run.period) : undefined;
  const written = step.job?.job ?? readJob({ name: `${run.pipeline.name} ${step.id}`.trim() });
  const given = step.job
    ? []
    : Object.keys(run.params).map((name): Param => ({ name, type: undefined, default: undefined, description: '' }));
  const job = withPipelineParams(
    addingOnce(period ? limitedToPeriod(written, period) : written, run.commitTag, run.earlier),
    run.pipeline,
    given,
  );
  const setUp = (values: ValueWriter): Python[] => {
    const cells = step.notebook?.cells;
    const warehouse = attachWarehouse(run.pipeline, run.folder, values, step.job ? undefined : step.layer);
    if (cells)
      return [
        call(
          'jg.run_notebook',
          [
            'run',
            notebookStep(step, run, period, values),
            list(cells.flatMap((cell) => cellPython(cell, cells, values))),
          ],
          { warehouse },
        ),
      ];
    if (step.maintains) return [maintainPython(step, warehouse)];
    if (!step.job) return [warehouse, queryPython(step, run, period, values)];
    const refusal = run.exported?.retryRefusal;
    if (refusal) return [call('jg.refuse_retry', ['run', literal(refusal)]), warehouse];
    const appended = appendedBefore(job, run.earlier);
    return appended.length > 0 ? [warehouse, call('run.plan.written_before.update', [literal(appended)])] : [warehouse];
  };
  const load = run.period && ({ purpose: 'reprocess' } as const);
  return {
    job,
    script: inWarehouse(compileToPySpark(job, { setUp, load, ...run.options }), run.pipeline, run.folder, run.params),
  };
}

/** A step's job by itself, for a run or a preview from its own canvas. */
export function compileInWarehouse(
  job: Job,
  options: CompileOptions,
  { pipeline, folder, params }: PipelineEnvironment,
): Script {
  const setUp = (values: ValueWriter): Python[] => [attachWarehouse(pipeline, folder, values)];
  return inWarehouse(
    compileToPySpark(withPipelineParams(job, pipeline), { ...options, setUp }),
    pipeline,
    folder,
    params,
  );
}

/** The pipeline's default beats the job's, and the interval never needs a value. */
export function withPipelineParams(job: Job, pipeline?: Pipeline, given: Param[] = []): Job {
  const all = new Map([...given, ...RUN_PARAMS, ...(pipeline?.params ?? [])].map((param) => [param.name, param]));
  for (const own of job.params) {
    const shared = all.get(own.name);
    all.set(own.name, { ...shared, ...own, type: own.type ?? shared?.type, default: shared?.default ?? own.default });
  }
  return { ...job, params: [...all.values()] };
}

function attachWarehouse(
  { warehouse, catalog }: Pipeline,
  folder: string,
  values: ValueWriter,
  layer?: string,
): Python {
  values.format('delta');
  if (catalog) return call('jg.attach_catalog', ['run', values.text(catalog)], { layer: layer && literal(layer) });
  return call('jg.attach_warehouse', ['run', values.destinationPath(warehouse)], {
    folder: literal(folder),
    layer: layer && literal(layer),
  });
}

/**
 * One Spark has one schema named bronze, and so one warehouse. As with any catalog's setting, a local Spark takes
 * the first value of this one while it runs, and restarts for another.
 */
function inWarehouse(script: Script, pipeline: Pipeline, folder: string, params: JsonObject): Script {
  if (pipeline.catalog) return script;
  const parts = splitPlaceholders(pipeline.warehouse).map((part) =>
    typeof part === 'string' ? part : String(params[part.name] ?? part.name),
  );
  return {
    ...script,
    startConfigs: {
      ...script.startConfigs,
      'spark.sql.catalog.jobgraph_layers.warehouse': `${folder}/${parts.join('')}`,
    },
  };
}

function targetPython(step: LoadedStep, period: string | undefined, values: ValueWriter, options?: JsonObject): Python {
  const appends = step.mode === 'append' && !period;
  return call('jg.DeltaTarget', [literal(step.id), literal(step.table)], {
    mode: appends ? literal('append') : undefined,
    replace_where: period && values.sql(period),
    options: options && (appends || step.reads.includes(step.table ?? '')) ? values.value(options) : undefined,
  });
}

function queryPython(step: LoadedStep, run: StepRun, period: string | undefined, values: ValueWriter): Python {
  const rows = call('jg.run_query', ['run', values.sql(asText(step.values.query)), '{}']);
  const once = writeOnce(run.commitTag);
  const target = isKeyed(step.mode) ? keyedTargetPython(step, once, values) : targetPython(step, period, values, once);
  return call('jg.load_table', ['run', rows, target], { period: period && values.sql(period) });
}

/** In a reprocess it stays what it is, since a key may have left the period. */
function keyedTargetPython(step: LoadedStep, once: JsonObject, writer: ValueWriter): Python {
  const { id, table, mode, values, reads } = step;
  return call('jg.DeltaTarget', [literal(id), literal(table)], {
    mode: literal(mode),
    ...mergeArguments(values, mode, writer),
    columns: isBlank(values.columns) ? undefined : writer.names(asTexts(values.columns)),
    options: accumulates(values, mode) || reads.includes(table ?? '') ? writer.value(once) : undefined,
  });
}

function maintainPython({ id, maintains = [], values }: LoadedStep, warehouse: Python): Python {
  const given = (key: string): Python | undefined => (values[key] === undefined ? undefined : literal(values[key]));
  return call('jg.maintain_tables', ['run', literal(id), literal(maintains)], {
    warehouse,
    optimize: given('optimize'),
    vacuum: given('vacuum'),
    retain_hours: given('retain_hours'),
    allow_short_retention: given('allow_short_retention'),
  });
}

function notebookStep(step: LoadedStep, run: StepRun, period: string | undefined, values: ValueWriter): Python {
  return call('jg.NotebookStep', [targetPython(step, period, values), values.text(run.commitTag)], {
    is_retry: run.exported ? 'run.attempt > 1' : run.earlier && 'True',
  });
}

function cellPython(cell: Cell, cells: Cell[], values: ValueWriter): Python[] {
  if (cell.language === 'python') return [call('jg.PythonCell', [String(cell.number), literal(cell.source)])];
  const statements = statementsOf(cell);
  const isLastCell = cell === cells.findLast(({ language }) => language === 'sql');
  return statements.map(({ line, text }, index) =>
    call('jg.SqlStatement', [String(cell.number), values.sql(text)], {
      line: String(line),
      markers: markersIn(text).length > 0 ? literal(markersIn(text)) : undefined,
      is_query: isQuery(text) ? 'True' : undefined,
      is_target: isLastCell && index === statements.length - 1 ? 'True' : undefined,
    }),
  );
}
