import { asObject, valueAt } from '../../syntax/json';
import { closestMatches, didYouMean, listed, quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

const MAX_FIXES = 5;

export const unknownSheet: Diagnostic<JobContext> = {
  code: 'unknown-sheet',
  severity: 'warning',
  help: 'An Excel source’s workbook has no sheet of that name, which a run refuses.',
  fixHelp: 'Changes it to one that the workbook has.',
  *diagnose(context) {
    for (const owner of context.active('source')) {
      const sheets = context.sources.get(owner.id)?.otherSheets;
      const key = Object.keys(asObject(owner.values.options)).find((name) => name.toLowerCase() === 'sheet');
      if (!sheets || !key) continue;
      const place = { owner, path: ['options', key] };
      const wanted = `${valueAt(owner.values, place.path) as string}`;
      const meant = closestMatches(wanted, sheets);
      yield {
        ...place,
        message: `The workbook has no sheet ${quoted(wanted)}, only ${listed(sheets.map(quoted), 'and')}.${didYouMean(meant)}`,
        fixes: (meant.length > 0 ? meant : sheets.slice(0, MAX_FIXES)).map((name) =>
          setValue(`Read ${name}`, place, name),
        ),
      };
    }
  },
};
