import type { ReactElement } from 'react';
import type { Schedule } from '../../core/pipeline/model/pipeline';
import { nextTimes, scheduleFault, scheduleInWords } from '../../core/pipeline/model/schedule';
import { Button } from '../controls/button';
import { reveal, useStore } from '../editor/store';
import { usePipeline, type PipelineState } from './store';

const TIMES_SHOWN = 3;

function useSchedule(): Schedule | undefined {
  const schedule = usePipeline(({ document }) => document.pipeline.schedule);
  return schedule && !scheduleFault(schedule) ? schedule : undefined;
}

export function ScheduleButton(): ReactElement {
  const store = useStore<PipelineState>();
  const schedule = useSchedule();
  return (
    <Button
      look="link"
      icon="watch"
      className="schedule-button"
      title="Change the schedule"
      onClick={() => reveal(store, undefined, ['schedule'])}
    >
      <span>{schedule ? scheduleInWords(schedule) : 'No schedule'}</span>
    </Button>
  );
}

export function NextTimes(): ReactElement | null {
  const schedule = useSchedule();
  if (!schedule) return null;
  const format = new Intl.DateTimeFormat('en-GB', {
    dateStyle: 'full',
    timeStyle: 'short',
    timeZone: schedule.timezone,
  });
  return (
    <div className="next-times">
      <strong>{scheduleInWords(schedule)}</strong>
      <ol aria-label="Next times">
        {nextTimes(schedule, new Date(), TIMES_SHOWN).map((time) => (
          <li key={time.getTime()}>{format.format(time)}</li>
        ))}
      </ol>
    </div>
  );
}
