import { fieldsOf } from '../catalog/catalog';
import { shapedValues } from '../catalog/walk';
import { asText } from '../job/json';
import { findPlaceholders } from '../job/placeholders';
import { takesParams } from '../lint/placeholder-places';
import type { LoadedStep } from './load-step';
import { statementsOf } from './notebook';

/** The parameters that a step uses and has no default for. */
export function paramsNeededBy({ job: checked, notebook, values }: LoadedStep): string[] {
  const nodes = checked?.job.nodes.filter(({ muted }) => !muted) ?? [];
  const texts = [
    asText(values.query),
    ...(notebook?.cells ?? [])
      .flatMap((cell) => (cell.language === 'sql' ? statementsOf(cell) : []))
      .map(({ text }) => text),
    ...nodes
      .flatMap((node) => shapedValues(fieldsOf(node.values), node.values))
      .filter(({ shape }) => takesParams(shape))
      .map(({ value }) => asText(value)),
  ];
  const used = new Set(texts.flatMap(findPlaceholders).flatMap(({ kind, name }) => (kind === 'param' ? [name] : [])));
  return [...used].filter((name) => checked?.job.params.find((param) => param.name === name)?.default === undefined);
}
