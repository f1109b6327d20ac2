import { isTextType } from '../../analysis/columns/comparisons';
import type { ColumnAnalysis } from '../../analysis/columns/model';
import { isMuted } from '../../analysis/muted';
import { modeOf } from '../../catalog/io/destination';
import { HISTORY_COLUMNS, isKeyed } from '../../catalog/io/merge-fields';
import { isBlank } from '../../metamodel/shapes';
import { asText, asTexts } from '../../syntax/json';
import type { Diagnostic, Report } from '../framework/diagnostic';

/** Jobs and pipelines keep their columns in different places. */
export const keyedColumns = <Context>(analysesOf: (context: Context) => ColumnAnalysis[]): Diagnostic<Context> => ({
  code: 'keyed-columns',
  severity: 'error',
  help: 'A merge or a history cannot take a column as it is: `sequence_by` names text, in whose order 9 comes after 10, or the rows already have a column that a history adds.',
  diagnose: (context) => analysesOf(context).flatMap((analysis) => [...reportsIn(analysis)]),
});

function* reportsIn({ nodes }: ColumnAnalysis): Iterable<Report> {
  for (const [owner, { input }] of nodes) {
    const { type, values } = owner;
    const mode = modeOf(values);
    if (type !== 'destination' || isMuted(owner) || !isKeyed(mode) || !input || input.stale) continue;
    const sequence = input.columns.find(({ key }) => key === asText(values.sequence_by).toLowerCase());
    if (sequence && !input.staleTypes && isTextType(sequence.type)) {
      const message = `${sequence.name} is text, in whose order 9 comes after 10. Cast it to a number or a time first.`;
      yield { owner, path: ['sequence_by'], message };
    }
    const written = isBlank(values.columns) ? input.columns.map(({ name }) => name) : asTexts(values.columns);
    const taken = mode === 'history' && written.find((name) => HISTORY_COLUMNS.includes(name.toLowerCase()));
    if (taken) {
      const message = `A history adds the column ${taken}, and the rows have one already. Rename it, or leave it out.`;
      yield { owner, path: ['merge_keys'], inKey: true, message };
    }
  }
}
