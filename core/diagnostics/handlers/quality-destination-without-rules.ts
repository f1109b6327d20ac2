import { entryOf } from '../../catalog/catalog';
import { removeNode } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Fix } from '../framework/problem';
import type { Diagnostic } from '../framework/diagnostic';

export const qualityDestinationWithoutRules: Diagnostic<JobContext> = {
  code: 'quality-destination-without-rules',
  severity: 'error',
  help: 'A quarantine is fed by the job’s `rule` nodes, and a report by those and its checks, and there are none. Gates and `validate_schema` feed neither.',
  fixHelp: 'Unmutes the rules, or removes the destination.',
  *diagnose(context) {
    const { nodes } = context.written;
    if (context.active('rule').length > 0 || nodes.some(({ type }) => !entryOf(type))) return;
    const ids = nodes.filter(({ type }) => type === 'rule').map(({ id }) => id);
    const unmute: Fix[] =
      ids.length > 0 ? [{ title: 'Unmute the rules', intents: [{ kind: 'mute', ids, muted: false }] }] : [];
    const message = `No rule feeds this destination${ids.length > 0 ? ': all are muted' : ''}. Add a rule to the flow, or remove it.`;
    for (const owner of nodes.filter(({ type }) => entryOf(type)?.section === 'quality')) {
      if (owner.type === 'report' && context.active('check').length > 0) continue;
      yield { owner, path: ['type'], message, fixes: [...unmute, removeNode(owner)] };
    }
  },
};
