import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import type { Schedule } from './pipeline';

/** What is wrong with a schedule, and in which field. */
export function scheduleFault(schedule: Schedule): { field: keyof Schedule; message: string } | undefined {
  try {
    new Intl.DateTimeFormat('en', { timeZone: schedule.timezone });
  } catch {
    return {
      field: 'timezone',
      message: `There is no time zone "${schedule.timezone}". Use an IANA name, such as Europe/Lisbon.`,
    };
  }
  try {
    // The library would take a text with a colon for one date.
    if (!schedule.cron.includes(':') && nextTimes(schedule, new Date(), 1).length > 0) return undefined;
  } catch {
    // The advice below serves better than the library's own words.
  }
  const advice = 'Write minute, hour, day of month, month and day of week, as in "0 3 * * *" for 03:00 every day.';
  return { field: 'cron', message: `"${schedule.cron}" is not a cron expression that ever comes due. ${advice}` };
}

export function nextTimes({ cron, timezone }: Schedule, after: Date, count: number): Date[] {
  // Quartz and Databricks write every 15 minutes as 0/15.
  return new Cron(cron, { timezone, sloppyRanges: true }).nextRuns(count, after);
}

export function scheduleInWords({ cron, timezone }: Schedule): string {
  const words = cronstrue.toString(cron, {
    use24HourTimeFormat: true,
    verbose: true,
    throwExceptionOnParseError: false,
  });
  return `${words} (${timezone})`;
}
