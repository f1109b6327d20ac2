import { asText } from '../../syntax/json';
import { placeholderNames } from '../../syntax/placeholders';
import { paramNamesOf, paramsUsedBy } from '../../params/job-params';
import type { LoadedStep } from './load-step';
import { statementsOf } from './notebook';
import { type Pipeline } from './pipeline';
import { keyedValues } from './step-query';
import { isRunParam } from '../../model/run-params';

/** The parameters that a step uses and that neither its job's defaults nor the run itself supply. */
export function paramsNeededBy(step: LoadedStep): string[] {
  const { job: linted, notebook, values } = step;
  const statements = notebook?.cells?.flatMap((cell) => (cell.language === 'sql' ? statementsOf(cell) : [])) ?? [];
  const ofLoad = Object.values(keyedValues(step)).flat().map(asText);
  const queries = [asText(values.query), ...ofLoad, ...statements.map(({ text }) => text)];
  const used = linted ? paramsUsedBy(linted.job) : new Set(queries.flatMap((sql) => placeholderNames(sql, 'param')));
  const hasDefault = (name: string): boolean =>
    linted?.job.params.find((param) => param.name === name)?.default !== undefined;
  return [...used].filter((name) => !hasDefault(name) && !isRunParam(name));
}

/** The names that `--param` may give. */
export function pipelineParamNames(pipeline: Pipeline, steps: LoadedStep[]): Set<string> {
  const ofSteps = steps.flatMap((step) => [
    ...Object.keys(step.params),
    ...(step.job ? paramNamesOf(step.job.job) : paramsNeededBy(step)),
  ]);
  const names = [...pipeline.params.map(({ name }) => name), ...ofSteps];
  return new Set(names.filter((name) => !isRunParam(name)));
}
