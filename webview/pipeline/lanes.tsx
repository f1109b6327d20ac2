import type { KeyboardEvent, ReactElement } from 'react';
import { LAYER, LAYERS, STEP_TYPES, type Layer } from '../../core/pipeline/model/fields';
import { Button } from '../controls/button';
import { Announcer } from '../editor/announcer';
import { useEditor, useStore } from '../editor/store';
import { addStep, LAYER_TITLES, type StepType } from './actions';
import { StepCard } from './step-card';
import { usePipeline, type PipelineState } from './store';

export function Lanes(): ReactElement {
  return (
    <main className="surface" tabIndex={-1}>
      <div className="lanes" onKeyDown={moveFocus}>
        {LAYERS.map((layer) => (
          <Lane key={layer} layer={layer} />
        ))}
      </div>
      <Announcer />
    </main>
  );
}

function Lane({ layer }: { layer: Layer }): ReactElement {
  const store = useStore<PipelineState>();
  const steps = usePipeline((state) => state.steps).filter((step) => step.layer === layer);
  const readOnly = useEditor((state) => state.readOnly);
  const selected = useEditor(({ selection }) => selection.nodes[0]);
  const tabStop = steps.find(({ id }) => id === selected) ?? steps[0];
  const title = LAYER_TITLES[layer];
  return (
    <section className={`lane lane-${layer}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span className="dim">{LAYER.kind === 'choice' && LAYER.values[layer]}</span>
      </header>
      {steps.length > 0 && (
        <ol aria-label={`Steps of ${title}, in the order in which they run`}>
          {steps.map((step) => (
            <StepCard key={step.index} step={step} isTabStop={step === tabStop} />
          ))}
        </ol>
      )}
      <div className="lane-add">
        {Object.entries(STEP_TYPES).map(([type, look]) => (
          <Button
            key={type}
            look="link"
            icon="add"
            title={look.help}
            aria-label={`Add a ${look.title} step to ${title}`}
            disabled={readOnly}
            onClick={() => addStep(store, layer, type as StepType)}
          >
            {look.title}
          </Button>
        ))}
      </div>
    </section>
  );
}

/** Up and down go through a lane, left and right to the nearest lane that has steps. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const lanes = [...event.currentTarget.querySelectorAll('ol')].map((list) => [
    ...list.querySelectorAll<HTMLElement>('.step'),
  ]);
  const across = lanes.findIndex((cards) => cards.some((card) => card === event.target));
  const down = lanes[across]?.findIndex((card) => card === event.target) ?? 0;
  const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (across < 0 || dx === undefined || dy === undefined) return;
  event.preventDefault();
  const cards = lanes[across + dx] ?? [];
  cards[Math.min(down + dy, cards.length - 1)]?.focus();
}
