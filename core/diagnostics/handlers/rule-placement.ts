import { ruleOf } from '../../catalog/rules/rules';
import { liveRuleRuns } from '../../model/rule-runs';
import { quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import type { Fix } from '../framework/problem';

export const rulePlacement: Diagnostic<JobContext> = {
  code: 'rule-placement',
  severity: 'error',
  help: 'A quarantine copies the rows that the job’s rule boxes see, so it needs them in one unbroken run. Without a quarantine they go anywhere.',
  fixHelp: 'Turns the rules into checks, and the quarantines into destinations of their ports.',
  *diagnose(context) {
    const quarantines = context.active('quarantine_valid', 'quarantine_invalid');
    const runs = context.isWhole && quarantines.length > 0 ? liveRuleRuns(context.job.nodes) : [];
    const [first, second] = runs.map(([box]) => box?.includedBy ?? box?.id);
    if (first === undefined || second === undefined) return;
    const canRoute =
      runs.flat().some(({ values }) => ruleOf(values)?.marksRows) && runs.flat().every(({ includedBy }) => !includedBy);
    const fixes: Fix[] = canRoute
      ? [{ title: 'Turn the rules into checks, which route their rows', intents: [{ kind: 'routeRules' }] }]
      : [];
    const message = `The rules ${quoted(first)} and ${quoted(second)} are not in one run, so it is not clear whose rows to copy. Put the rules together, or turn them into checks.`;
    for (const owner of quarantines) yield { owner, path: ['type'], message, fixes };
  },
};
