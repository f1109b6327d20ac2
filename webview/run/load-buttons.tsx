import type { ReactElement } from 'react';
import { FULL_REFRESH, SHOW_STATE } from '../../core/run/remedies';
import { Button } from '../controls/button';
import { useStore } from '../editor/store';
import { askForRemedy, type Attempt, type RunPanelState } from './run-store';

/** For the Run panel of a job or a pipeline that has incremental sources. */
export function LoadButtons({ attempt, canStart }: { attempt: Attempt; canStart: boolean }): ReactElement {
  const store = useStore<RunPanelState>();
  return (
    <>
      {[SHOW_STATE, FULL_REFRESH].map((remedy) => (
        <Button
          key={remedy.action}
          look="link"
          aria-disabled={!canStart}
          onClick={() => attempt(() => askForRemedy(store, remedy))}
        >
          {remedy.title}
        </Button>
      ))}
    </>
  );
}
