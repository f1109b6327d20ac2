import { useId, useState, type ReactElement } from 'react';
import { paramLines, readParamLines } from '../../core/params/param-lines';
import type { Step } from '../../core/pipeline/model/pipeline';
import { publishRequest, type PublishedNotebook } from '../../core/protocol/pipeline-editor';
import { asObject, asText, isObject, type JsonObject } from '../../core/syntax/json';
import { Button } from '../controls/button';
import { Select } from '../controls/inputs';
import { showRefusal, useStore } from '../editor/store';
import { useForm } from '../inspector/form/host';
import { ProblemList } from '../inspector/form/problem-list';
import { hasError, problemsOf, type Slot } from '../inspector/form/slot';
import { ValueControl } from '../inspector/form/value-control';
import { TextBox } from '../inspector/text/text-box';
import { Notice } from '../run/notices';
import { openStep } from './actions';
import { usePipeline, type PipelineState } from './store';

function usePublished({ values }: Step): PublishedNotebook | undefined {
  const named = asText(values.notebook).replaceAll('\\', '/').replace(/^\.\//, '');
  return usePipeline(({ notebooks }) => notebooks?.find(({ path }) => path === named));
}

interface ListedProps {
  slot: Slot;
  /** Each value with its title. */
  options: [value: string, title: string][];
  current: string;
  onChoose(value: string): void;
}

/** A value that is not among the options is shown as it is written. */
function Listed({ slot, options, current, onChoose }: ListedProps): ReactElement {
  const { host } = useForm();
  const problems = problemsOf(host, slot);
  const problemsId = useId();
  return (
    <>
      <Select
        value={current}
        disabled={host.readOnly}
        aria-label={slot.label}
        aria-required
        aria-invalid={hasError(problems)}
        aria-describedby={`${problemsId} ${slot.helpId ?? ''}`}
        onChange={({ target }) => onChoose(target.value)}
      >
        {!options.some(([value]) => value === current) && <option value={current}>{current || 'Choose…'}</option>}
        {options.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </Select>
      <ProblemList id={problemsId} problems={problems} />
    </>
  );
}

export function NotebookControl({ slot, step }: { slot: Slot; step: Step }): ReactElement {
  const store = useStore<PipelineState>();
  const { host } = useForm();
  const notebooks = usePipeline((state) => state.notebooks);
  const published = usePublished(step);
  const choose = (path: string): void => {
    const [latest = 1] = notebooks?.find((notebook) => notebook.path === path)?.versions ?? [];
    host.send(slot.write(path), { kind: 'set', path: ['version'], value: latest, after: 'notebook' });
  };
  const publish = (
    <Button
      look="link"
      icon="cloud-upload"
      onClick={() => store.host.ask(publishRequest, {}).catch((error) => showRefusal(store, error))}
    >
      Publish a notebook…
    </Button>
  );
  return (
    <>
      <Listed
        slot={slot}
        options={(notebooks ?? []).map(({ path }) => [path, path])}
        current={published?.path ?? asText(slot.value)}
        onChoose={choose}
      />
      {notebooks?.length === 0 ? (
        <Notice severity="info" actions={publish}>
          No notebook is published yet, and a pipeline runs only published versions. Open the notebook and choose
          Publish Version on its toolbar, then come back.
        </Notice>
      ) : (
        <div className="step-links">
          {slot.value !== undefined && (
            <Button look="link" icon="go-to-file" onClick={() => openStep(store, step)}>
              Open the draft
            </Button>
          )}
          {publish}
        </div>
      )}
    </>
  );
}

export function VersionControl({ slot, step }: { slot: Slot; step: Step }): ReactElement {
  const store = useStore<PipelineState>();
  const { host } = useForm();
  const versions = usePublished(step)?.versions;
  // A notebook outside the workspace is not listed, so its version is typed.
  if (!versions && step.values.notebook !== undefined) return <ValueControl slot={slot} />;
  return (
    <>
      <Listed
        slot={slot}
        options={(versions ?? []).map((version, place) => [
          String(version),
          `${version}${place === 0 ? ' (latest)' : ''}`,
        ])}
        current={String(slot.value ?? '')}
        onChoose={(version) => host.send(slot.write(Number(version)))}
      />
      {versions?.includes(Number(slot.value)) && (
        <div className="step-links">
          <Button look="link" icon="diff" onClick={() => openStep(store, step, 'changes')}>
            Compare with the draft
          </Button>
        </div>
      )}
    </>
  );
}

export function ParamLinesControl({ slot }: { slot: Slot }): ReactElement {
  const { host } = useForm();
  const problemsId = useId();
  const [typed, setTyped] = useState('');
  const params = asObject(slot.value);
  const lines = slot.value === undefined || isObject(slot.value) ? paramLines(params) : undefined;
  if (lines === undefined) return <ValueControl slot={slot} />;

  const sorted = (values: JsonObject): string => JSON.stringify(Object.entries(values).sort());
  const stillHolds = (text: string): boolean => sorted(readParamLines(text, params).params) === sorted(params);
  const faults = stillHolds(typed) ? readParamLines(typed, params).faults : [];
  const problems = problemsOf(host, slot);
  const onType = (text: string): void => {
    const value = readParamLines(text, params).params;
    setTyped(text);
    host.type('params', text, Object.keys(value).length > 0 ? slot.write(value) : slot.remove);
  };
  return (
    <>
      <TextBox
        kind="prose"
        text={lines}
        stillHolds={stillHolds}
        label={slot.label}
        describedBy={`${problemsId} ${slot.helpId ?? ''}`}
        placeholder="name=value, one a line"
        invalid={hasError(problems)}
        readOnly={host.readOnly}
        problems={[]}
        onType={onType}
      />
      <ProblemList
        id={problemsId}
        problems={[...faults.map((message) => ({ severity: 'warning' as const, message, fixes: [] })), ...problems]}
      />
    </>
  );
}
