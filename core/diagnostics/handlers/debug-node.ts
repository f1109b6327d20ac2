import { removeNode } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Fix } from '../framework/problem';
import type { Diagnostic } from '../framework/diagnostic';

export const debugNode: Diagnostic<JobContext> = {
  code: 'debug-node',
  severity: 'info',
  help: 'A `debug` node costs extra passes over the data and prints rows into the log.',
  fixHelp: 'Removes it and closes the gap, or mutes it.',
  isLocal: true,
  *diagnose(context) {
    for (const owner of context.active('debug')) {
      const mute: Fix = { title: 'Mute it', intents: [{ kind: 'mute', ids: [owner.id], muted: true }] };
      const message = 'This debug node prints on every run. Remove or mute it when you are done.';
      yield { owner, path: ['type'], message, fixes: [removeNode(owner), mute] };
    }
  },
};
