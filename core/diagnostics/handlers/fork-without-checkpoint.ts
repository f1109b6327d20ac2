import { entryOf } from '../../catalog/catalog';
import type { JobNode } from '../../model/job';
import type { JobContext } from '../context/job-context';
import { isMuted } from '../../analysis/muted';
import { insertCheckpoint } from '../context/new-nodes';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';
import { mainLinkOf } from '../../model/links';

/** The transforms that always shuffle. */
const COSTLY = new Set(['join', 'group_by', 'sort', 'distinct', 'drop_duplicates']);

export const forkWithoutCheckpoint: Diagnostic<JobContext> = {
  code: 'fork-without-checkpoint',
  severity: 'info',
  help: 'The flow forks after a step that shuffles, such as a join, with no `checkpoint` between, so each branch repeats that work.',
  fixHelp: 'Inserts a checkpoint at the fork.',
  *diagnose({ graph, written, live, json, isWhole }) {
    if (!isWhole) return;
    const isLive = new Set(live);
    const costlyAbove = new Map<JobNode | undefined, JobNode | undefined>();
    for (const node of live) {
      const type = isMuted(node) ? '' : node.type;
      // The compiler keeps by itself the rows of a transform that may not repeat.
      if (type === 'checkpoint' || entryOf(type)?.mayNotRepeat?.(node.values)) continue;
      const costly = COSTLY.has(type) ? node : costlyAbove.get(graph.from(mainLinkOf(node)?.from));
      const branches = graph.consumersOf(node).filter((consumer) => isLive.has(consumer)).length;
      const owner = written.node(node.includedBy ?? node.id);
      if (branches < 2) costlyAbove.set(node, costly);
      else if (costly && owner) {
        const message = `The flow forks here, and each of its ${branches} branches repeats the work of ${quoted(costly.includedBy ?? costly.id)}. A checkpoint would do it once.`;
        // The ports of a node share the work above it.
        const splits = graph.edgesFrom(node).some(({ source }) => source.port !== undefined);
        const before = splits ? written.from(owner.input) : undefined;
        yield {
          owner,
          path: [],
          message,
          fixes: [before ? insertCheckpoint(json.job, before, owner.input) : insertCheckpoint(json.job, owner)],
        };
      }
    }
  },
};
