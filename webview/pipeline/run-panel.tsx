import { useState, type ReactElement } from 'react';
import { LAYERS } from '../../core/pipeline/model/fields';
import type { Period } from '../../core/pipeline/model/pipeline';
import { pipelineParamFields } from '../../core/pipeline/model/pipeline-params';
import { periodFault } from '../../core/pipeline/reprocess';
import type { PipelineScope } from '../../core/protocol/pipeline';
import { chooseScopeRequest, runPipelineRequest, type ChosenScope } from '../../core/protocol/pipeline-editor';
import { Button } from '../controls/button';
import { Checkbox, Select, TextInput } from '../controls/inputs';
import { showRefusal, update, useStore, type Store } from '../editor/store';
import { RunFrame } from '../run/run-panel';
import { useRun, type Attempt } from '../run/run-store';
import { LAYER_TITLES } from './actions';
import { StepResults } from './step-run';
import { usePipeline, type PipelineState } from './store';

function choose(store: Store<PipelineState>, changes: ChosenScope): void {
  update(store, 'scope', changes);
  void store.host.ask(chooseScopeRequest, store.state.scope);
}

function start(store: Store<PipelineState>, scope: PipelineScope): void {
  store.host.ask(runPipelineRequest, scope).catch((error) => showRefusal(store, error));
}

export function PipelineRunPanel(): ReactElement {
  const store = useStore<PipelineState>();
  const { pipeline } = usePipeline((state) => state.document);
  const setup = useRun((state) => state.setup);
  const record = useRun(({ shown }) => shown?.record);
  const isUnfinished = useRun(({ unfinished }) => unfinished !== undefined);
  const { layer, period } = usePipeline((state) => state.scope);
  const hasState = usePipeline(({ tables }) => tables.some((step) => step.hasState));
  const [tried, setTried] = useState(false);
  const fault = period && (period.from && period.to ? periodFault(period) : 'Give the first and the last day.');
  const cluster = setup?.clusters.all.find(({ name }) => name === (pipeline.cluster ?? setup.cluster));
  const run = {
    title: period ? 'Reprocess' : 'Run',
    icon: 'play',
    start: () => (fault ? setTried(true) : start(store, { layer, period })),
  };
  const retry = { title: 'Retry', icon: 'debug-rerun', start: () => start(store, { retry: true }) };
  // A new run would append again what the unfinished one has.
  const [first, second] = isUnfinished && !layer && !period ? [retry, run] : [run, retry];

  const actions = (attempt: Attempt, canStart: boolean): ReactElement => (
    <>
      <Button icon={second.icon} aria-disabled={!canStart} onClick={() => attempt(second.start)}>
        {second.title}
      </Button>
      <Select
        aria-label="Layers to run"
        value={layer ?? ''}
        onChange={({ target }) => choose(store, { layer: target.value || undefined })}
      >
        <option value="">All layers</option>
        {LAYERS.map((name) => (
          <option key={name} value={name}>
            {LAYER_TITLES[name]} only
          </option>
        ))}
      </Select>
      <Checkbox
        checked={period !== undefined}
        onChange={() => choose(store, { period: period ? undefined : { from: '', to: '' } })}
      >
        Reprocess a period
      </Checkbox>
    </>
  );

  return (
    <RunFrame
      fields={pipelineParamFields(pipeline, cluster?.params)}
      hasState={hasState}
      fixedCluster={pipeline.cluster}
      runTitle={first.title}
      runIcon={first.icon}
      onRun={first.start}
      hint="Run goes through Bronze, Silver and Gold. Retry finishes an unfinished run, and a reprocess replaces the rows of some days."
      actions={actions}
      more={
        period && (
          <PeriodInputs
            period={period}
            fault={tried ? fault : undefined}
            onChange={(period) => choose(store, { period })}
          />
        )
      }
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
