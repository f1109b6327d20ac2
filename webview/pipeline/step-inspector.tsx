import type { ReactElement, ReactNode } from 'react';
import { JOB_SUFFIX } from '../../core/model/job';
import { renamingStep } from '../../core/pipeline/edit/step-intents';
import { PIPELINE_FIELDS, STEP_TYPES, stepFields } from '../../core/pipeline/model/fields';
import type { Step } from '../../core/pipeline/model/pipeline';
import { newJobRequest } from '../../core/protocol/pipeline-editor';
import { Button } from '../controls/button';
import { MenuButton } from '../controls/menu';
import { InspectorFrame } from '../editor/inspector-frame';
import { focusDone, showRefusal, useEditor, useStore, type Store } from '../editor/store';
import { useDocumentHost, useFocusPath, type EditedFile } from '../inspector/document-host';
import { Form } from '../inspector/form/form';
import { useForm } from '../inspector/form/host';
import { NameBox } from '../inspector/form/name-box';
import { problemsAt, type Slot } from '../inspector/form/slot';
import { ValueControl } from '../inspector/form/value-control';
import { withTypedParams } from '../inspector/settings-fields';
import { hasFile, LAYER_TITLES, lookOf, openStep, stepMenu } from './actions';
import { NotebookControl, ParamLinesControl, VersionControl } from './notebook-controls';
import { NextTimes } from './schedule';
import { usePipeline, type PipelineState } from './store';

const PIPELINE_FILE: EditedFile = {
  listKey: 'steps',
  ownKeys: ['$schema', 'version', 'steps'],
  settingsFields: withTypedParams(PIPELINE_FIELDS),
  itemFields: stepFields,
};

/** The form of the selected step, or the pipeline's settings where none is selected. */
export function StepInspector(): ReactElement {
  const store = useStore<PipelineState>();
  const id = useEditor(({ selection }) => selection.nodes[0]);
  const step = usePipeline(({ document }) => document.pipeline.steps.find((other) => other.id === id));
  if (!step) {
    return (
      <InspectorFrame icon="settings-gear" tone="unknown" title="Pipeline settings">
        <SettingsForm />
      </InspectorFrame>
    );
  }
  const { icon, title } = lookOf(step);
  return (
    <InspectorFrame
      icon={icon}
      tone={`step-${step.type}`}
      title={`${title} in ${LAYER_TITLES[step.layer]}`}
      buttons={<MenuButton label="More actions" items={stepMenu(store, step)} />}
    >
      <StepForm key={step.index} step={step} />
    </InspectorFrame>
  );
}

function StepForm({ step }: { step: Step }): ReactElement {
  const store = useStore<PipelineState>();
  const parsed = usePipeline((state) => state.document);
  const host = useDocumentHost(PIPELINE_FILE, parsed, step, ['file']);
  const controls: Record<string, (slot: Slot) => ReactNode> = { id: () => <IdBox step={step} /> };
  if (step.type === 'job') controls.job = (slot) => <JobControl slot={slot} step={step} />;
  if (step.type === 'notebook') {
    controls.notebook = (slot) => <NotebookControl slot={slot} step={step} />;
    controls.version = (slot) => <VersionControl slot={slot} step={step} />;
    controls.params = (slot) => <ParamLinesControl slot={slot} />;
  }
  // The lane shows the layer and the title the type, unless they are wrong.
  const isRight = (key: string): boolean => !host.problems.some(({ path }) => path[0] === key);
  return (
    <div className="inspector-body">
      <p className="inspector-help">{lookOf(step).help}</p>
      <Form
        host={host}
        fieldsOf={stepFields}
        hiddenKeys={['layer', ...(Object.hasOwn(STEP_TYPES, step.type) ? ['type'] : [])].filter(isRight)}
        customControls={controls}
        focusPath={useFocusPath(step.id)}
        onFocused={() => focusDone(store)}
      />
    </div>
  );
}

function IdBox({ step }: { step: Step }): ReactElement {
  const store = useStore<PipelineState>();
  const { host } = useForm();
  const steps = usePipeline(({ document }) => document.pipeline.steps);
  const refusalOf = (id: string): string | undefined => {
    if (id.trim() === '') return 'A step needs an id.';
    return steps.some((other) => other.id === id)
      ? `Another step has the id "${id}". Choose a different one.`
      : undefined;
  };
  return (
    <NameBox
      name={step.id}
      label="Id"
      problems={problemsAt(host, ['id'])}
      refusalOf={refusalOf}
      onRename={(to) => store.typeInto(`id of step ${step.index}`, to, ...renamingStep(steps, step, to))}
    />
  );
}

/** Runs and alerts name a step by its id, and `job_2` tells nobody anything. Gives the id that it now has. */
function nameAfterJob(store: Store<PipelineState>, step: Step, file: string): string {
  const { steps } = store.state.document.pipeline;
  const id = file.slice(0, -JOB_SUFFIX.length);
  const mayTake = /^job(_\d+)?$/.test(step.id) && !steps.some((other) => other.id === id);
  return mayTake && store.edit(...renamingStep(steps, step, id)) ? id : step.id;
}

function JobControl({ slot, step }: { slot: Slot; step: Step }): ReactElement {
  const store = useStore<PipelineState>();
  const { host } = useForm();
  const makeJob = async (): Promise<void> => {
    const file = await store.host.ask(newJobRequest, { name: step.id });
    if (file === null) return;
    host.send(slot.write(file));
    const id = nameAfterJob(store, step, file);
    openStep(store, { ...step, id });
  };
  return (
    <>
      <ValueControl slot={slot} />
      <div className="step-links">
        {hasFile(step) && (
          <Button look="link" icon="go-to-file" onClick={() => openStep(store, step)}>
            Open the job
          </Button>
        )}
        <Button
          look="link"
          icon="new-file"
          disabled={host.readOnly}
          onClick={() => makeJob().catch((error) => showRefusal(store, error))}
        >
          New job…
        </Button>
      </div>
    </>
  );
}

function SettingsForm(): ReactElement {
  const store = useStore<PipelineState>();
  const parsed = usePipeline((state) => state.document);
  const schedule = (slot: Slot): ReactElement => (
    <>
      <ValueControl slot={slot} />
      <NextTimes />
    </>
  );
  return (
    <div className="inspector-body">
      <Form
        host={useDocumentHost(PIPELINE_FILE, parsed, undefined)}
        fieldsOf={() => PIPELINE_FILE.settingsFields}
        hiddenKeys={PIPELINE_FILE.ownKeys}
        customControls={{ schedule }}
        focusPath={useFocusPath(undefined)}
        onFocused={() => focusDone(store)}
      />
    </div>
  );
}
