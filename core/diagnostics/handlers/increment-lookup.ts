import { incrementOf } from '../../catalog/io/incremental';
import { joinKind } from '../../catalog/transforms/join';
import type { Graph } from '../../model/graph';
import type { JobNode } from '../../model/job';
import type { JsonPath } from '../../syntax/json';
import { quoted } from '../../text/spelling';
import { batchAt } from '../context/increments';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { removeValue } from '../framework/fixes';

export const incrementLookup: Diagnostic<JobContext> = {
  code: 'increment-lookup',
  severity: 'warning',
  help: 'Rows are looked up in an incremental source, which has only its new rows: on the optional side of an outer join, in an anti join or a `references` rule, or in a join of two such sources.',
  fixHelp: 'Reads that source whole.',
  *diagnose(context) {
    const { graph } = context;
    if (!context.live.some(incrementOf)) return;
    for (const owner of context.active('join', 'rule', 'check', 'quality_gate')) {
      for (const [handle, looker] of lookupsOf(owner, graph)) {
        const source = batchAt(graph, graph.from(owner.links.find((link) => link.handle === handle)?.from));
        // A batch may well be matched with itself.
        if (!source || !looker || graph.upstreamOf([looker]).includes(source)) continue;
        yield {
          owner,
          path: pathOf(handle),
          message: `${quoted(source.id)} gives only its new rows, so a match that an earlier run loaded is not found. Read it whole, or load it into a table and look there.`,
          fixes: [removeValue(`Read all of ${quoted(source.id)}`, { owner: source, path: ['incremental'] })],
        };
      }
    }
  },
};

const pathOf = (handle: string): JsonPath => handle.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key));

/** The handles in which a node looks rows up, each with the input whose rows are sought. */
function lookupsOf(node: JobNode, graph: Graph): [handle: string, looker: JobNode | undefined][] {
  const [left, right] = [graph.from(node.input), graph.from(node.with)];
  if (node.type !== 'join') return node.links.flatMap(({ handle }) => (/\bin$/.test(handle) ? [[handle, left]] : []));
  const kind = joinKind(node.values);
  // An inner join of all of one side with the other's batch is right, whichever side that is.
  const inRight = ['left', 'full', 'anti'].includes(kind) || (kind !== 'right' && batchAt(graph, left) !== undefined);
  const lookups: [string, JobNode | undefined][] = inRight ? [['with', left]] : [];
  return ['right', 'full'].includes(kind) ? [...lookups, ['input', right]] : lookups;
}
