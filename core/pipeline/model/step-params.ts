import { asText } from '../../syntax/json';
import { placeholderNames } from '../../syntax/placeholders';
import { paramNamesOf, paramsUsedBy } from '../../params/job-params';
import type { LoadedStep } from './load-step';
import { statementsOf } from './notebook';
import { widgetsIn } from './notebook-widgets';
import { type Pipeline } from './pipeline';
import { keyedValues } from './step-query';
import { isRunParam } from '../../model/run-params';

/** The parameters that a step uses and that neither its job's defaults nor the run itself supply. */
export function paramsNeededBy(step: LoadedStep): string[] {
  const { job: linted, values } = step;
  const ofLoad = Object.values(keyedValues(step)).flat().map(asText);
  const queries = [asText(values.query), ...ofLoad, ...statementsIn(step)];
  const used = linted
    ? paramsUsedBy(linted.job)
    : new Set([...queries.flatMap((sql) => placeholderNames(sql, 'param')), ...widgetsOf(step).needed]);
  const hasDefault = (name: string): boolean =>
    linted?.job.params.find((param) => param.name === name)?.default !== undefined;
  return [...used].filter((name) => !hasDefault(name) && !isRunParam(name));
}

/** Those that it needs, and those that it has a default for. */
export const paramsTakenBy = (step: LoadedStep): string[] => [
  ...new Set(step.job ? paramNamesOf(step.job.job) : [...paramsNeededBy(step), ...widgetsOf(step).names]),
];

/** The names that `--param` may give. */
export function pipelineParamNames(pipeline: Pipeline, steps: LoadedStep[]): Set<string> {
  const ofSteps = steps.flatMap((step) => [...Object.keys(step.params), ...paramsTakenBy(step)]);
  const names = [...pipeline.params.map(({ name }) => name), ...ofSteps];
  return new Set(names.filter((name) => !isRunParam(name)));
}

function statementsIn({ notebook }: LoadedStep): string[] {
  const cells = notebook?.cells?.filter(({ language }) => language === 'sql') ?? [];
  return cells.flatMap(statementsOf).map(({ text }) => text);
}

function widgetsOf(step: LoadedStep): ReturnType<typeof widgetsIn> {
  const python = step.notebook?.cells?.filter(({ language }) => language === 'python') ?? [];
  return widgetsIn(
    python.map(({ source }) => source),
    statementsIn(step),
  );
}
