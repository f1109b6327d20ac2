import { isPositional } from '../../catalog/transforms/union';
import type { JobContext } from '../context/job-context';
import { isMuted } from '../../analysis/muted';
import type { Fix } from '../framework/problem';
import type { Diagnostic } from '../framework/diagnostic';
import { quoted } from '../../text/spelling';

export const unionSideChain: Diagnostic<JobContext> = {
  code: 'union-side-chain',
  severity: 'error',
  help: 'The second input of a `union` must be a source: Sparquet’s language has no place for steps there.',
  fixHelp: 'Changes the union to a `concat`, which takes steps on both inputs.',
  *diagnose(context) {
    const { written } = context;
    for (const owner of context.active('union')) {
      const second = written.from(owner.with);
      const transform = second && written.mainChain(second).findLast((node) => !isMuted(node));
      if (!transform || transform.type === 'source') continue;
      const fix: Fix = {
        title: isPositional(owner.values) ? 'Change to a concat, which matches by name' : 'Change to a concat',
        intents: [
          { kind: 'set', node: owner.id, path: ['type'], value: 'concat' },
          { kind: 'remove', node: owner.id, path: ['by'] },
        ],
      };
      const message = `A union takes its second input straight from a source, but ${quoted(transform.id)} is a step. Use a concat.`;
      yield { owner, path: ['with'], message, fixes: [fix] };
    }
  },
};
