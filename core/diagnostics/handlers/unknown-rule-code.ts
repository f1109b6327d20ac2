import { asList } from '../../syntax/json';
import { removeValue, respell } from '../framework/fixes';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { ruleCodes } from '../../analysis/rule-codes';
import { didYouMean, closestMatches, listed, quoted } from '../../text/spelling';

export const unknownRuleCode: Diagnostic<JobContext> = {
  code: 'unknown-rule-code',
  severity: 'warning',
  help: 'The invalid rows are narrowed to a code that no rule marks rows with, so it selects none.',
  fixHelp: 'Changes it to the nearest code, or to the code of the rule whose id it is.',
  *diagnose(context) {
    const rules = ruleCodes(context.job);
    if (rules.length === 0) return;
    const marking = rules.filter(({ marksRows }) => marksRows);
    const codes = [...new Set(marking.map(({ code }) => code))];
    for (const owner of context.active('quarantine_invalid')) {
      for (const [index, code] of asList(owner.values.rules).entries()) {
        if (typeof code !== 'string' || codes.includes(code.trim())) continue;
        const place = { owner, path: ['rules', index] };
        const byId = marking.filter(({ node }) => node.id === code).map((rule) => rule.code);
        const meant = byId.length > 0 ? byId : closestMatches(code, codes);
        const known = codes.length > 0 ? `The codes are ${listed(codes.slice(0, 10), 'and')}.` : '';
        const message = rules.some((rule) => rule.code === code)
          ? `The rule ${quoted(code)} judges the data as a whole, so it marks no rows.`
          : `No rule has the code ${quoted(code)}.${didYouMean(meant, known)}`;
        yield { ...place, message, fixes: [...respell(place, meant), removeValue('Remove it', place)] };
      }
    }
  },
};
