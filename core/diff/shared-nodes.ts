/** Which rows two versions of a job can take from one evaluation, so that only a change can make them differ. */
import { fieldsOf } from '../catalog/catalog';
import { mayNotRepeat, Plan } from '../codegen/plan';
import type { Job, JobNode } from '../model/job';
import { paramsUsedBy } from '../params/job-params';
import { asText } from '../syntax/json';
import { placeholderNames } from '../syntax/placeholders';
import { canonical } from './same-logic';

export interface Sharing {
  /** The links by which rows leave the unchanged part of both jobs. True where those rows may not repeat. */
  links: Map<string, boolean>;
  /** By destination: the nodes above it that each version evaluates for itself, and whose rows may not repeat. */
  unrepeatable: Map<string, string[]>;
}

export function sharingOf(before: Job, after: Job): Sharing {
  const plans = [new Plan(before.nodes, undefined), new Plan(after.nodes, undefined)] as const;
  const unchanged = unchangedIds(before, after, ...plans);
  const sharing: Sharing = { links: new Map(), unrepeatable: new Map() };
  for (const { graph, order } of plans) {
    const varying = new Set<JobNode>();
    for (const node of order) {
      if (varies(node) || graph.inputsOf(node).some((input) => varying.has(input))) varying.add(node);
      if (unchanged.has(node.id)) continue;
      for (const { from, source } of graph.edgesInto(node)) {
        if (unchanged.has(source.node.id)) sharing.links.set(from, varying.has(source.node));
      }
    }
    for (const destination of graph.destinations) {
      const own = graph.upstreamOf([destination]).filter((node) => !unchanged.has(node.id) && varies(node));
      const ids = [
        ...(sharing.unrepeatable.get(destination.id) ?? []),
        ...own.map((node) => node.includedBy ?? node.id),
      ];
      sharing.unrepeatable.set(destination.id, [...new Set(ids)]);
    }
  }
  return sharing;
}

const varies = (node: JobNode): boolean => !node.muted && mayNotRepeat(node);

/** The nodes that are alike in both versions, as is all that their rows depend on. */
function unchangedIds(before: Job, after: Job, old: Plan, fresh: Plan): Set<string> {
  const unchanged = new Set<string>();
  const changedVariables = new Set(
    old.order.filter(({ id }) => fresh.graph.node(id)?.type !== 'collect').flatMap(collectedBy),
  );
  for (const node of fresh.order) {
    const was = old.graph.node(node.id);
    const isUnchanged =
      was !== undefined &&
      node.type !== 'destination' &&
      logicOf(before, was) === logicOf(after, node) &&
      fresh.graph.inputsOf(node).every(({ id }) => unchanged.has(id)) &&
      // To look at a node that a `skip_if_false` may leave out would make it run.
      old.switchesOf(was).length + fresh.switchesOf(node).length === 0 &&
      !placeholderNames(JSON.stringify(node.values), 'variable').some((name) => changedVariables.has(name));
    if (isUnchanged) unchanged.add(node.id);
    else [node, was ?? node].flatMap(collectedBy).forEach((name) => changedVariables.add(name));
  }
  return unchanged;
}

const collectedBy = ({ type, values }: JobNode): string[] => (type === 'collect' ? [asText(values.as)] : []);

function logicOf(job: Job, node: JobNode): string {
  const { label, comment, ...values } = canonical(fieldsOf(node.values), node.values);
  const conditions = JSON.stringify(node.includeConditions ?? []);
  const used = new Set([...paramsUsedBy(job, [node]), ...placeholderNames(conditions, 'param')]);
  const params = job.params
    .filter(({ name }) => used.has(name))
    .map((param) => [param.name, param.type, param.default]);
  const code = [...(job.python?.get(asText(values.file))?.sources ?? [])];
  return JSON.stringify([values, node.links, conditions, params.sort(), Object.entries(job.configs).sort(), code]);
}
