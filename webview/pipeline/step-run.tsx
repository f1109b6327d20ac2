import type { ReactElement } from 'react';
import type { StepTables } from '../../core/protocol/pipeline';
import type { RunRecord, StepRecord } from '../../core/run/record';
import { wentWell } from '../../core/run/result';
import {
  brokenRules,
  counted,
  elapsedOf,
  maintainedText,
  paramsOf,
  rowsText,
  STATUS_LOOKS,
  timeText,
} from '../../core/run/wording';
import { Button } from '../controls/button';
import { Icon } from '../controls/icon';
import { reveal, useStore } from '../editor/store';
import { paramTexts, StatusIcon } from '../run/run-result';
import { usePipeline, type PipelineState } from './store';

/** The record calls a step skipped until it has started. */
function isQueued(step: StepRecord, { status, steps }: RunRecord): boolean {
  const fromHere = steps.slice(steps.findIndex(({ id }) => id === step.id));
  return status === 'running' && fromHere.every((other) => other.status === 'skipped' && other.seconds === 0);
}

/** The sets of a `for_each` count as one, with the status of the first that is running or went wrong. */
export function resultOf(id: string, steps: readonly StepRecord[]): StepRecord | undefined {
  const parts = steps.filter((step) => (step.instanceOf ?? step.id) === id);
  const telling =
    parts.find(({ status }) => status === 'running') ??
    parts.find(({ status }) => !wentWell(status)) ??
    parts.find(({ status }) => status === 'succeeded') ??
    parts[0];
  if (!telling || parts.length === 1) return telling;
  const total = (of: (step: StepRecord) => number): number => parts.reduce((sum, step) => sum + of(step), 0);
  return {
    ...telling,
    seconds: total(({ seconds }) => seconds),
    elapsed: total(elapsedOf),
    cost: parts.some(({ cost }) => cost !== null) ? total(({ cost }) => cost ?? 0) : null,
    written: parts.flatMap(({ written }) => written),
    rules: parts.flatMap(({ rules }) => rules),
  };
}

export function isEditedSince({ definition }: StepRecord, now: StepTables | undefined): boolean {
  return definition !== undefined && now !== undefined && definition !== now.definition;
}

/** What a step's part of a run came to. A fact that it does not have is empty. */
export function factsOf(
  step: StepRecord,
  record: RunRecord,
): Record<'status' | 'rows' | 'time' | 'cost' | 'rules', string> {
  const broken = brokenRules(step).length;
  return {
    status: isQueued(step, record) ? 'Queued' : STATUS_LOOKS[step.status].title,
    rows: step.maintained ? counted(step.maintained.length, 'table') : rowsText(step),
    time: step.status === 'running' ? '' : timeText(step),
    cost: step.cost === null ? '' : `cost ${step.cost.toFixed(2)}`,
    rules: broken > 0 ? `${counted(broken, 'rule')} did not pass` : '',
  };
}

export function StepStatusIcon({ step, record }: { step: StepRecord; record: RunRecord }): ReactElement {
  return isQueued(step, record) ? <Icon name="circle-large-outline" /> : <StatusIcon status={step.status} />;
}

export function StepResults({ record }: { record: RunRecord }): ReactElement | null {
  const store = useStore<PipelineState>();
  const current = usePipeline((state) => state.tables);
  const ofRun = paramTexts(paramsOf(record));
  if (record.steps.length === 0) return null;
  return (
    <table className="step-results" aria-label="Steps">
      <tbody>
        {record.steps.map((step) => {
          const { status, rows, time, cost } = factsOf(step, record);
          const notes = [
            isEditedSince(
              step,
              current.find(({ id }) => id === (step.instanceOf ?? step.id)),
            ) && 'Edited since.',
            step.error?.message,
            !isQueued(step, record) && step.reason,
            ...(step.status === 'skipped' ? [] : step.batches.map(({ node, text }) => `${node}: ${text}.`)),
            ...brokenRules(step).map(({ node, message }) => `${node}: ${message}`),
            step.attempts && `Attempt ${step.attempts}.`,
            ...(step.maintained ?? []).map((event) => `${maintainedText(event)}.`),
            ...step.warnings.map(({ message }) => message),
            paramTexts(step.params ?? {})
              .filter((text) => !ofRun.includes(text))
              .join(', '),
          ];
          return (
            <tr key={step.id}>
              <th scope="row">
                <StepStatusIcon step={step} record={record} />
                <Button look="link" title="Show the step" onClick={() => reveal(store, step.instanceOf ?? step.id)}>
                  {step.id}
                </Button>
              </th>
              <td>{status}</td>
              <td className="step-figure">{rows}</td>
              <td className="step-figure">{time}</td>
              <td className="step-figure">{cost}</td>
              <td className="step-note dim">{notes.filter(Boolean).join(' ')}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
