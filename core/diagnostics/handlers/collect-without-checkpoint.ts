import type { JobNode } from '../../model/job';
import type { JobContext } from '../context/job-context';
import { isMuted } from '../../analysis/muted';
import { insertCheckpoint } from '../context/new-nodes';
import type { Diagnostic } from '../framework/diagnostic';
import { mainLinkOf } from '../../model/links';

export const collectWithoutCheckpoint: Diagnostic<JobContext> = {
  code: 'collect-without-checkpoint',
  severity: 'warning',
  help: 'With no `checkpoint` before it, a `collect` computes its input once for itself and again for what follows.',
  fixHelp: 'Inserts a checkpoint before it.',
  *diagnose({ graph, written, json, isWhole }) {
    if (!isWhole) return;
    const afterCheckpoint = new Set<JobNode | undefined>();
    for (const owner of graph.order) {
      const type = isMuted(owner) ? undefined : owner.type;
      // One checkpoint before the first collect of a chain settles the later ones too.
      if (type === 'checkpoint' || type === 'collect' || afterCheckpoint.has(graph.from(mainLinkOf(owner)?.from)))
        afterCheckpoint.add(owner);
      if (type !== 'collect' || owner.input === undefined || afterCheckpoint.has(graph.from(mainLinkOf(owner)?.from)))
        continue;
      const link = written.node(owner.includedBy ?? owner.id)?.input;
      const input = written.from(link);
      const message = 'No checkpoint comes before this collect, so its input is computed twice.';
      yield { owner, path: ['type'], message, fixes: input ? [insertCheckpoint(json.job, input, link)] : [] };
    }
  },
};
