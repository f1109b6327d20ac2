import { entryOf, titleOf } from '../../catalog/catalog';
import type { Shape } from '../../metamodel/field';
import { formatOf } from '../../catalog/formats/formats';
import { Graph } from '../../model/graph';
import type { Job, JobNode } from '../../model/job';
import { asObject, asText, valueAt, type JsonObject } from '../../syntax/json';
import type { LintedJob } from '../../diagnostics/lint-job';
import { givesRows } from '../../diagnostics/context/links';
import { functionOf, namedParameters, sourceOf } from '../../analysis/python-calls';
import { functionsIn } from '../../syntax/python-code';
import { ruleCodes } from '../../analysis/rule-codes';
import type { Choice, TypedText } from '../file-model';
import { outputPortsOf } from '../../catalog/ports';

export function jobChoices(
  { job, document: parsed }: LintedJob,
  { item, path, inKey }: TypedText<JobNode>,
  shape: Shape,
): Choice[] | undefined {
  if (!item)
    return inKey && path.join() === 'layout'
      ? parsed.job.nodes.map(({ id }) => ({ label: id, kind: 'node' }))
      : undefined;
  const key = String(path.at(-1));
  if (shape.kind === 'choice' && (key === 'format' || key === 'mode')) {
    const siblings = asObject(valueAt(item.values, path.slice(0, -1)));
    return Object.entries(shape.values).flatMap(([label, help]) =>
      suits(key, label, siblings) ? [{ label, help }] : [],
    );
  }
  const role = shape.kind === 'text' ? shape.role : undefined;
  if (role === 'node-id') return [];
  if (role === 'link') return possibleInputs(parsed.job, item);
  if (role === 'function') {
    const offered = functionsIn(sourceOf(job, item) ?? '').filter(({ name }) => !name.startsWith('_'));
    return offered.map(({ name, signature }) => ({ label: name, kind: 'function', detail: `(${signature})` }));
  }
  const called = item.type === 'python' && inKey && path.length === 1 ? functionOf(job, item) : undefined;
  if (called) return namedParameters(called).map(({ name }) => ({ label: name }));
  if (role !== 'rule-code') return undefined;
  return ruleCodes(job).flatMap(({ code, node, marksRows }) => (marksRows ? [{ label: code, detail: node.id }] : []));
}

/** A destination is offered no format that is only read, and no mode that its format lacks. */
function suits(key: string, choice: string, siblings: JsonObject): boolean {
  if (key === 'format') return siblings.type === 'source' || formatOf(choice)?.modes.length !== 0;
  return key !== 'mode' || (formatOf(asText(siblings.format))?.modes.some((mode) => mode === choice) ?? true);
}

/** The outputs that could feed this one without a cycle, those written nearest above it first. */
function possibleInputs(job: Job, typedIn: JobNode): Choice[] {
  const graph = new Graph(job.nodes);
  const below = new Set(job.nodes.filter(({ index }) => index === typedIn.index));
  for (const node of below) for (const consumer of graph.consumersOf(node)) below.add(consumer);
  const distance = ({ index }: JobNode): number => (index < typedIn.index ? typedIn.index - index : index);
  return job.nodes
    .filter((node) => node.id !== '' && givesRows(node) && !below.has(node))
    .sort((first, second) => distance(first) - distance(second))
    .flatMap((node) =>
      outputPortsOf(node).map(({ link, port, label, help }): Choice => ({
        label: link,
        kind: 'node',
        detail: titleOf(node.values) + (port ? `: ${label}` : ''),
        help: help ?? entryOf(node.type)?.summary(node.values),
      })),
    );
}
