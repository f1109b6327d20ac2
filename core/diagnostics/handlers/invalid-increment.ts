import { formatOf } from '../../catalog/formats/formats';
import { incrementKindsOf, incrementOf } from '../../catalog/io/incremental';
import { isBlank } from '../../metamodel/shapes';
import type { JobNode } from '../../model/job';
import { asObject, asText } from '../../syntax/json';
import { findPlaceholders } from '../../syntax/placeholders';
import { typeText } from '../../syntax/sql/data-type';
import { listed, quoted } from '../../text/spelling';
import type { JobContext } from '../context/job-context';
import type { Diagnostic, Report } from '../framework/diagnostic';
import { setValue } from '../framework/fixes';

const AMOUNT = /^\d+(\.\d+)?$/;
/** As the runtime reads it, in `loads/mark_scale.py`. */
const DURATION = /^\d+(\.\d+)? *(second|minute|hour|day|week)s?$/i;
const UNITS: Record<string, string> = { s: 'seconds', m: 'minutes', h: 'hours', d: 'days', w: 'weeks' };

const TIME = /^(date|timestamp)/;
const NUMERIC = /^((tiny|small|big)?int|float|double|decimal)\b/;

export const invalidIncrement: Diagnostic<JobContext> = {
  code: 'invalid-increment',
  severity: 'error',
  help: 'The format has no such kind of `incremental`; its `column` is no number, date or time; or its `overlap` is no duration or number, or not the one that the column needs. A warning where the type comes from a file or from an earlier run.',
  fixHelp: 'Changes to a kind that the format has, or spells the duration out.',
  isLocal: true,
  *diagnose(context) {
    for (const owner of context.active('source')) {
      const [by, format] = [incrementOf(owner), formatOf(asText(owner.values.format))];
      const kinds = incrementKindsOf(format);
      if (by && format && !kinds.includes(by)) {
        const place = { owner, path: ['incremental', 'by'] };
        yield {
          ...place,
          message: `${format.title} cannot tell what is new by ${by}. Use ${listed(kinds, 'or')}.`,
          fixes: kinds.map((kind) => setValue(`Change to "${kind}"`, place, kind)),
        };
      } else if (by === 'column') {
        yield* markFaults(owner, context);
      }
    }
  },
};

function* markFaults(owner: JobNode, { columns }: JobContext): Iterable<Report> {
  const { column: name, overlap } = asObject(owner.values.incremental);
  const column = columns.nodes.get(owner)?.output.columns.find(({ key }) => key === asText(name).toLowerCase());
  const type = column ? typeText(column.type) : '';
  const severity = isBlank(owner.values.schema) ? 'warning' : undefined;
  const subject = `${quoted(asText(name))} is ${type === 'string' ? 'text' : `of the type ${type}`}`;
  if (type && !TIME.test(type) && !NUMERIC.test(type)) {
    const message = `${subject}, and a mark must be a number, a date or a time. Choose another column, or give it such a type in "schema".`;
    yield { owner, path: ['incremental', 'column'], message, severity };
  }

  const place = { owner, path: ['incremental', 'overlap'] };
  const text = String(overlap).trim();
  if (isBlank(overlap) || findPlaceholders(text).length > 0) return;
  if (!AMOUNT.test(text) && !DURATION.test(text)) {
    const [, amount, unit = ''] = /^(\d+) *(s|secs?|m|mins?|h|hrs?|d|w)$/.exec(text) ?? [];
    const spelled = `${amount} ${UNITS[unit.charAt(0)]}`;
    yield {
      ...place,
      message: `${quoted(text)} is no overlap. Give a number that is not negative, or seconds, minutes, hours, days or weeks, as in "10 minutes".`,
      fixes: amount ? [setValue(`Change to "${spelled}"`, place, spelled)] : [],
    };
  } else if (TIME.test(type) && AMOUNT.test(text) && text !== '0') {
    yield { ...place, message: `${subject}, so the overlap needs a unit, as in "${text} minutes".`, severity };
  } else if (NUMERIC.test(type) && DURATION.test(text)) {
    yield { ...place, message: `${subject}, so the overlap must be a plain number.`, severity };
  }
}
