import { asList, valueAt } from '../../syntax/json';
import { closestMatches, didYouMean, quoted } from '../../text/spelling';
import type { Diagnostic } from '../framework/diagnostic';
import { removeValue, respell } from '../framework/fixes';
import { IGNORE_PATH } from '../framework/ignoring';
import type { LintedFile } from '../framework/run-diagnostics';

/** `diagnostics` gives those of the file's kind, this one among them. */
export const unknownDiagnostic = (diagnostics: () => readonly { code: string }[]): Diagnostic<LintedFile> => ({
  code: 'unknown-diagnostic',
  severity: 'warning',
  help: '`lint.ignore` has a code that no diagnostic of this kind of file has, so it turns nothing off.',
  fixHelp: 'Changes it to the nearest code, or removes it.',
  *diagnose({ json }) {
    const codes = diagnostics().map(({ code }) => code);
    for (const [index, code] of asList(valueAt(json.value, IGNORE_PATH)).entries()) {
      if (typeof code !== 'string' || code === '' || codes.includes(code)) continue;
      const place = { path: [...IGNORE_PATH, index] };
      const meant = closestMatches(code, codes);
      yield {
        ...place,
        message: `No diagnostic has the code ${quoted(code)}.${didYouMean(meant, 'Each problem shows its code.')}`,
        fixes: [...respell(place, meant), removeValue('Remove it', place)],
      };
    }
  },
});
