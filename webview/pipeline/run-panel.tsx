import { useState, type ReactElement } from 'react';
import { LAYERS } from '../../core/pipeline/fields';
import { periodFault } from '../../core/pipeline/reprocess';
import type { PipelineScope } from '../../core/protocol/pipeline';
import { runPipelineRequest } from '../../core/protocol/pipeline-editor';
import { pipelineParamFields } from '../../core/run/pipeline-params';
import { Button } from '../controls/button';
import { Select, TextInput } from '../controls/inputs';
import { ask } from '../editor/bridge';
import { RunFrame, type Attempt } from '../run/run-panel';
import { showRefusal, useRun } from '../run/run-store';
import { LAYER_TITLES } from './actions';
import { usePipeline } from './document';
import { StepResults } from './step-run';

function start(scope: PipelineScope): void {
  ask(runPipelineRequest, scope).catch(showRefusal);
}

export function PipelineRunPanel(): ReactElement {
  const { pipeline } = usePipeline((state) => state.document);
  const setup = useRun((state) => state.setup);
  const record = useRun(({ shown }) => shown?.record);
  const [chosen, setChosen] = useState('');
  const [reprocessing, setReprocessing] = useState(false);
  const layer = chosen || undefined;
  const cluster = setup?.clusters.all.find(({ name }) => name === (pipeline.cluster ?? setup.cluster));

  const actions = (_: Attempt, canStart: boolean): ReactElement => (
    <>
      <Select aria-label="Layers to run" value={chosen} onChange={({ target }) => setChosen(target.value)}>
        <option value="">All layers</option>
        {LAYERS.map((name) => (
          <option key={name} value={name}>
            {LAYER_TITLES[name]} only
          </option>
        ))}
      </Select>
      <Button
        icon="debug-rerun"
        title="Go on with the last run, from the steps that did not succeed"
        aria-disabled={!canStart}
        onClick={() => canStart && start({ retry: true })}
      >
        Retry
      </Button>
      <Button icon="calendar" aria-expanded={reprocessing} onClick={() => setReprocessing(!reprocessing)}>
        Reprocess…
      </Button>
    </>
  );

  return (
    <RunFrame
      fields={pipelineParamFields(pipeline, cluster?.params)}
      fixedCluster={pipeline.cluster}
      onRun={() => start({ layer })}
      hint="Run goes through Bronze, Silver and Gold. Retry goes on from a failed step, and Reprocess replaces the rows of some days."
      actions={actions}
      more={(attempt, canStart) => reprocessing && <Reprocess layer={layer} attempt={attempt} canStart={canStart} />}
    >
      {record && <StepResults record={record} />}
    </RunFrame>
  );
}

function Reprocess({
  layer,
  attempt,
  canStart,
}: {
  layer?: string;
  attempt: Attempt;
  canStart: boolean;
}): ReactElement {
  const [period, setPeriod] = useState({ from: '', to: '' });
  const [tried, setTried] = useState(false);
  const fault = period.from && period.to ? periodFault(period) : 'Give the first and the last day.';
  const day = (end: 'from' | 'to', label: string): ReactElement => (
    <label className="run-cluster">
      <span className="dim">{label}</span>
      <TextInput
        type="date"
        autoFocus={end === 'from'}
        value={period[end]}
        onChange={({ target }) => setPeriod({ ...period, [end]: target.value })}
      />
    </label>
  );
  const reprocess = (): void => {
    setTried(true);
    if (!fault) attempt(() => start({ layer, period }));
  };
  return (
    <div className="run-bar" role="group" aria-label="Period to reprocess">
      {day('from', 'First day')}
      {day('to', 'Last day')}
      <Button look="primary" aria-disabled={!canStart} onClick={reprocess}>
        Reprocess these days
      </Button>
      <span role="alert" className="param-refusal">
        {tried && fault}
      </span>
    </div>
  );
}
