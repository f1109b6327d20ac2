import { PlainError } from '../../run/failure';

const NICKNAMES: Record<string, string> = {
  '@yearly': '0 0 1 1 *',
  '@annually': '0 0 1 1 *',
  '@monthly': '0 0 1 * *',
  '@weekly': '0 0 * * 0',
  '@daily': '0 0 * * *',
  '@midnight': '0 0 * * *',
  '@hourly': '0 * * * *',
};

const DAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];

/** Quartz starts with seconds, counts Sunday as 1, and takes a day of the month or of the week but not both. */
export function quartzOf(cron: string): string {
  const fields = (NICKNAMES[cron.trim().toLowerCase()] ?? cron).trim().split(/\s+/);
  const [second, minute, hour, day = '', month, weekday = '', ...year] = fields.length > 5 ? fields : ['0', ...fields];
  const isAny = (field: string): boolean => field === '*' || field === '?';
  if (!isAny(day) && !isAny(weekday)) throw refusal(cron, 'it has a day of the month and a day of the week');
  const [ofMonth, ofWeek] = isAny(weekday) ? [day.replace('?', '*'), '?'] : ['?', weekdaysOf(cron, weekday)];
  return [second, minute, hour, ofMonth, month, ofWeek, ...year].join(' ');
}

/** By name, one by one, since the two count differently and a range may end on Sunday as 7. */
function weekdaysOf(cron: string, field: string): string {
  const numbered = field.toUpperCase().replace(/[A-Z]{3}/g, (name) => String(DAYS.indexOf(name)));
  const days = numbered.split(',').flatMap((item) => {
    const [, from, to, step, nth] = /^(\d|\*)(?:-(\d))?(?:\/(\d))?(#\d)?$/.exec(item) ?? [];
    if (from === undefined) throw refusal(cron, `its day of the week, ${field}, is not a plain one`);
    const first = from === '*' ? 0 : Number(from);
    const last = to === undefined ? (from === '*' || step ? 6 : first) : Number(to) || (first > 0 ? 7 : 0);
    const picked = [0, 1, 2, 3, 4, 5, 6, 7].filter(
      (at) => at >= first && at <= last && (at - first) % Number(step ?? 1) === 0,
    );
    return picked.map((at) => DAYS[at % 7] + (nth ?? ''));
  });
  return [...new Set(days)].join(',');
}

const refusal = (cron: string, cause: string): PlainError =>
  new PlainError('job', `Databricks has no schedule like "${cron}": ${cause}. Simplify it.`);
