import { removeValue } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { closestMatches } from '../../text/spelling';

export const unusedParam: Diagnostic<JobContext> = {
  code: 'unused-param',
  severity: 'info',
  help: 'Nothing uses a declared parameter. A use in a muted node counts.',
  fixHelp: 'Removes it.',
  *diagnose({ job, paramNames, includeFaults, written }) {
    if (
      job.params.length === 0 ||
      includeFaults.length > 0 ||
      written.nodes.some((node) => node.type === 'include' && node.muted)
    )
      return;
    // A misspelled use has its own problem, so here any name in brackets counts.
    const text = JSON.stringify([job.configs, job.state, job.nodes.map(({ values }) => values)]);
    const used = new Set([...text.matchAll(/[{<] *(\w+) *[}>]/g)].map((match) => match[1] ?? ''));
    const undeclared = [...used].filter((name) => !paramNames.has(name)).slice(0, 20);
    for (const { name } of job.params) {
      if (used.has(name) || closestMatches(name, undeclared).length > 0) continue;
      const place = { path: ['params', name], inKey: true };
      yield {
        ...place,
        message: `Nothing uses the parameter {${name}}.`,
        fixes: [removeValue(`Remove "${name}"`, place)],
      };
    }
  },
};
