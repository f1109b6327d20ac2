import { useState, type ReactElement } from 'react';
import { create } from 'zustand';
import { LAYERS } from '../../core/pipeline/model/fields';
import type { Period } from '../../core/pipeline/model/pipeline';
import { periodFault } from '../../core/pipeline/reprocess';
import type { PipelineScope } from '../../core/protocol/pipeline';
import { runPipelineRequest } from '../../core/protocol/pipeline-editor';
import { pipelineParamFields } from '../../core/pipeline/model/pipeline-params';
import { Button } from '../controls/button';
import { Checkbox, Select, TextInput } from '../controls/inputs';
import { ask } from '../editor/bridge';
import { RunFrame } from '../run/run-panel';
import { showRefusal, useRun } from '../run/run-store';
import { LAYER_TITLES } from './actions';
import { usePipeline } from './document';
import { StepResults } from './step-run';

// Kept outside the panel: a look at the issues must not turn a reprocess back into a whole run.
const useScope = create<{ layer: string; period: Period | undefined }>(() => ({ layer: '', period: undefined }));

const choosePeriod = (period: Period | undefined): void => useScope.setState({ period });

function start(scope: PipelineScope): void {
  ask(runPipelineRequest, scope).catch(showRefusal);
}

export function PipelineRunPanel(): ReactElement {
  const { pipeline } = usePipeline((state) => state.document);
  const setup = useRun((state) => state.setup);
  const record = useRun(({ shown }) => shown?.record);
  const { layer, period } = useScope();
  const [tried, setTried] = useState(false);
  const fault = period && (period.from && period.to ? periodFault(period) : 'Give the first and the last day.');
  const cluster = setup?.clusters.all.find(({ name }) => name === (pipeline.cluster ?? setup.cluster));

  const actions = (_: unknown, canStart: boolean): ReactElement => (
    <>
      <Select
        aria-label="Layers to run"
        value={layer}
        onChange={({ target }) => useScope.setState({ layer: target.value })}
      >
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
      <Checkbox checked={period !== undefined} onChange={() => choosePeriod(period ? undefined : { from: '', to: '' })}>
        Reprocess a period
      </Checkbox>
    </>
  );

  return (
    <RunFrame
      fields={pipelineParamFields(pipeline, cluster?.params)}
      fixedCluster={pipeline.cluster}
      runTitle={period && 'Reprocess'}
      onRun={() => (fault ? setTried(true) : start({ layer: layer || undefined, period }))}
      hint="Run goes through Bronze, Silver and Gold. Retry goes on from a failed step, and a reprocess replaces the rows of some days."
      actions={actions}
      more={period && <PeriodInputs period={period} fault={tried ? fault : undefined} onChange={choosePeriod} />}
    >
      {record && <StepResults record={record} />}
    </RunFrame>
  );
}

interface PeriodInputsProps {
  period: Period;
  fault: string | undefined;
  onChange(period: Period): void;
}

function PeriodInputs({ period, fault, onChange }: PeriodInputsProps): ReactElement {
  const day = (end: keyof Period, label: string): ReactElement => (
    <label className="run-cluster">
      <span className="dim">{label}</span>
      <TextInput
        type="date"
        value={period[end]}
        onChange={({ target }) => onChange({ ...period, [end]: target.value })}
      />
    </label>
  );
  return (
    <div className="run-bar period" role="group" aria-label="Period to reprocess">
      {day('from', 'First day')}
      {day('to', 'Last day')}
      <span role="alert" className="param-refusal">
        {fault}
      </span>
    </div>
  );
}
