import { freshId } from '../../model/ids';
import { pipelineEditsFor } from '../../pipeline/edit/pipeline-edits';
import type { JobFiles } from '../../model/files';
import { asText } from '../../syntax/json';
import type { Span } from '../../syntax/json-document';
import { locate } from '../../syntax/locate';
import { listed } from '../../text/spelling';
import {
  lintPipeline,
  PIPELINE_DIAGNOSTICS,
  PIPELINE_FILE_FIELDS,
  type LintedPipeline,
} from '../../pipeline/lint-pipeline';
import type { KnownClusters, PipelineFacts } from '../../pipeline/model/lint-context';
import { LAYERS, STEP_TYPES, stepFields } from '../../pipeline/model/fields';
import type { LoadedStep } from '../../pipeline/model/load-step';
import { PIPELINE_VERSION, type PipelineDocument, type Schedule } from '../../pipeline/model/pipeline';
import { versionPath } from '../../pipeline/model/published';
import { nextTimes, scheduleFault, scheduleInWords } from '../../pipeline/model/schedule';
import type { StepQuery } from '../../pipeline/model/step-query';
import { isRunParam } from '../../model/run-params';
import { paramsNeededBy, paramsTakenBy } from '../../pipeline/model/step-params';
import type { Choice, FileModel, Snippet, TypedText } from '../file-model';
import { itemName, paragraphs, plain } from '../markdown';
import { withRunParams } from '../../model/run-params';
import { itemSnippet } from '../snippets';
import { referenceAt, suggestionsAt, tableAt } from '../sql-at';
import { querySuggestions, tablesIn, writerOf } from './query-help';

const TIMES_SHOWN = 3;
const COMMON_SCHEDULES = ['0 3 * * *', '0 * * * *', '0 6 * * 1-5', '0 3 1 * *'];

const BLANK_PIPELINE: Snippet = {
  label: 'pipeline',
  kind: 'snippet',
  snippet: `{\n\t"version": ${PIPELINE_VERSION},\n\t"name": "\${1:pipeline}",\n\t"warehouse": "\${2:lake}",\n\t"steps": [\n\t\t$0\n\t]\n}`,
};

export async function pipelineModel(
  text: string,
  files: JobFiles,
  clusters?: KnownClusters,
  ignored?: readonly string[],
  project?: PipelineFacts,
): Promise<FileModel<LoadedStep>> {
  const linted = await lintPipeline(text, files, clusters, ignored, project);
  const { document: json, steps } = linted;
  const { tree, pipeline } = json;
  const queryAt = ({ item, path, inKey }: TypedText<LoadedStep>): StepQuery | undefined =>
    item && !inKey && path.join() === 'query' ? linted.queries.get(item) : undefined;
  const given = steps
    .flatMap(({ params, forEach }) => [params, ...forEach].flatMap(Object.keys))
    .filter((name) => !pipeline.params.some((param) => param.name === name));
  const ofSteps = [...new Set(given)].map((name) => ({
    name,
    type: undefined,
    default: undefined,
    description: 'Given by a step.',
    optional: true,
  }));
  return {
    json,
    files,
    listKey: 'steps',
    problems: linted.problems,
    diagnostics: PIPELINE_DIAGNOSTICS,
    fileFields: PIPELINE_FILE_FIELDS,
    items: steps.toSorted((first, second) => first.index - second.index),
    params: withRunParams([...pipeline.params, ...ofSteps]),
    blankFile: BLANK_PIPELINE,
    fieldsOf: stepFields,
    editsFor: (intents) => pipelineEditsFor(text, intents),
    relint: (other) => pipelineModel(other, files, clusters, ignored, project),
    itemSnippets: (index) => stepSnippets(json, index),
    choicesAt: (typed) => choicesAt(linted, typed, clusters),
    variablesAt: () => [],
    suggestAt(typed) {
      const query = queryAt(typed);
      if (query) return querySuggestions(steps, query, typed);
      const own = typed.item && linted.queries.get(typed.item);
      return own && suggestionsAt(own.columns, { ...typed, item: own.destination });
    },
    referenceAt(typed) {
      const query = queryAt(typed);
      return query && referenceAt(query.columns, { ...typed, item: query.node });
    },
    tableAt(typed) {
      const query = queryAt(typed);
      return query && tableAt(query.columns, { ...typed, item: query.node });
    },
    summaryOf,
    describeItem: describeStep,
    describeVariable: () => undefined,
    describeValue: ({ item, path }) =>
      !item && path[0] === 'schedule' ? describeSchedule(pipeline.schedule) : undefined,
    originOf: (typed) => originOf(linted, typed, queryAt(typed)),
    fileUsing(name) {
      const uses = (step: LoadedStep): boolean =>
        paramsNeededBy(step).includes(name) || !!step.job?.job.params.some((param) => param.name === name);
      // A notebook's Python may read any parameter.
      const user = steps.find((step) => step.type === 'notebook' || (step.job && uses(step)));
      return user && asText(user.values[user.type]);
    },
    lenses: () =>
      tree && steps.length > 0
        ? [
            {
              span: { offset: tree.offset, length: 1 },
              title: '$(play) Run',
              command: 'jobgraph.runPipeline',
              args: [],
            },
          ]
        : [],
  };
}

function stepSnippets({ pipeline: { steps } }: PipelineDocument, index: number): Snippet[] {
  const layer = steps.findLast((step) => step.index < index)?.layer ?? LAYERS[0];
  return Object.entries(STEP_TYPES).map(([type, { title, help }]) => {
    const id = freshId(type, new Set(steps.map((step) => step.id)));
    return {
      label: type,
      kind: 'snippet',
      detail: title,
      help,
      snippet: itemSnippet(stepFields({ type }), { type }, { id, layer }),
    };
  });
}

function choicesAt(
  { steps }: LintedPipeline,
  { item, path, inKey }: TypedText<LoadedStep>,
  clusters?: KnownClusters,
): Choice[] | undefined {
  const named = (labels: readonly string[]): Choice[] => [...new Set(labels)].map((label) => ({ label }));
  switch (
    `${item ? 'step' : 'file'} ${['after', 'tables', 'for_each'].includes(String(path[0])) ? path[0] : path.join('.')}`
  ) {
    case 'file cluster':
    case 'step cluster':
      return named(clusters?.all.map(({ name }) => name) ?? []);
    case 'file schedule.cron':
      return COMMON_SCHEDULES.map((cron) => ({
        label: cron,
        detail: scheduleInWords({ cron, timezone: '' }).replace(' ()', ''),
      }));
    case 'file schedule.timezone':
      return named(['UTC', ...Intl.supportedValuesOf('timeZone')]);
    case 'step after': {
      const mayPrecede = (step: LoadedStep): boolean =>
        !!item && step !== item && LAYERS.indexOf(step.layer) <= LAYERS.indexOf(item.layer);
      return steps.filter(mayPrecede).map((step) => ({ label: step.id, kind: 'node', detail: summaryOf(step) }));
    }
    case 'step tables':
      return named([...LAYERS, ...steps.flatMap(({ writes }) => writes.map(({ table }) => table))]);
    case 'step version':
      return named(item?.notebook?.versions.toReversed().map(String) ?? []);
    case 'step for_each':
    case 'step params':
      return item && inKey ? named(paramsTakenBy(item).filter((name) => !isRunParam(name))) : undefined;
    default:
      return undefined;
  }
}

function summaryOf({ layer, type, table, values, maintains }: LoadedStep): string {
  const file = maintains?.join(', ') ?? (type === 'sql' ? '' : asText(values[type]));
  return [`${layer} ${type}`, file, table && `→ ${table}`].filter(Boolean).join(' ');
}

function describeStep(step: LoadedStep): string {
  const tables = (verb: string, names: string[]): string | false =>
    names.length > 0 && plain(`${verb} ${listed([...new Set(names)], 'and')}.`);
  const written = step.writes.map(({ table }) => table);
  return paragraphs(
    `${itemName(step)} · ${plain(summaryOf(step))}`,
    tables('Reads', step.reads),
    tables('Writes', written),
  );
}

function describeSchedule(schedule: Schedule | undefined): string | undefined {
  if (!schedule || scheduleFault(schedule)) return undefined;
  const format = new Intl.DateTimeFormat('en-GB', {
    dateStyle: 'full',
    timeStyle: 'short',
    timeZone: schedule.timezone,
  });
  const times = nextTimes(schedule, new Date(), TIMES_SHOWN).map((time) => `- ${plain(format.format(time))}`);
  return paragraphs(plain(scheduleInWords(schedule)), 'Next:', times.join('\n'));
}

/** The alias that made a column, the step that writes a table, or the published version that a notebook step runs. */
function originOf(
  { document: json, steps }: LintedPipeline,
  typed: TypedText<LoadedStep>,
  query: StepQuery | undefined,
): Span[] | { file: string } | undefined {
  const { item, path, text, caret } = typed;
  const reference = query && referenceAt(query.columns, { ...typed, item: query.node });
  if (item && reference?.kind === 'column')
    return [locate(json, ['steps', item.index, 'query'], { word: reference.column.origin.word })];
  const version = Number(item?.values.version);
  if (path.join() === 'notebook' && item?.notebook?.versions.includes(version))
    return { file: versionPath(text, version) };
  const named =
    path.join() === 'query'
      ? tablesIn(text, steps).find(({ start, end }) => start <= caret && caret <= end)
      : undefined;
  const writer = named && writerOf(named.table, steps);
  return writer && [locate(json, ['steps', writer.index, 'id'])];
}
