import { findPlaceholders } from '../../syntax/placeholders';
import { replaceWord } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import { isMuted } from '../../analysis/muted';
import { takesParams } from '../../analysis/placeholder-places';
import type { Diagnostic } from '../framework/diagnostic';
import { closestMatches, quoted } from '../../text/spelling';
import { variableOf } from '../../analysis/variables';

export const unpublishedVariable: Diagnostic<JobContext> = {
  code: 'unpublished-variable',
  severity: 'warning',
  help: 'No `collect` publishes a `{{name}}` before the node that uses it. A node’s `input` is evaluated first, then its `with`, then the node.',
  fixHelp: 'Changes it to the nearest visible variable, or to the parameter of that name.',
  *diagnose({ bracketedTexts, paramNames, variables, includeFaults, isWhole }) {
    if (includeFaults.length > 0) return;
    for (const { owner, path, value } of bracketedTexts.filter((text) => takesParams(text.shape))) {
      for (const { kind, name, ...word } of findPlaceholders(value)) {
        if (kind !== 'variable' || variables.collectorAt(name, owner)) continue;
        const [collector] = variables.collectors(name);
        if (collector && !isWhole) continue;
        const visible = variables.visibleAt(owner).map(variableOf);
        const meant = paramNames.has(name)
          ? [`{${name}}`]
          : closestMatches(name, visible).map((other) => `{{${other}}}`);
        const message = collector
          ? `{{${name}}} has no value here: its collect, ${quoted(collector.includedBy ?? collector.id)}, ${isMuted(collector) ? 'is muted' : 'comes later'}.`
          : `No collect publishes {{${name}}}. ${meant[0] ? `Did you mean ${meant[0]}?` : 'Add one before this node.'}`;
        const fixes = meant.map((to) => replaceWord(`Change to ${to}`, { owner, path }, value, word, to));
        yield { owner, path, word, message, fixes };
      }
    }
  },
};
