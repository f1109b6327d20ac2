import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { LAYERS } from '../../core/pipeline/model/fields';
import { maintainedBy } from '../../core/pipeline/model/maintain';
import type { Step } from '../../core/pipeline/model/pipeline';
import { counted } from '../../core/run/wording';
import { asText } from '../../core/syntax/json';
import { Menu } from '../controls/menu';
import { showProblem } from '../editor/fixes';
import { NodeCard } from '../editor/node-card';
import { worstFirst } from '../editor/severity';
import { inspect, reveal, scrollDone, select, useEditor, useStore } from '../editor/store';
import { useRun } from '../run/run-store';
import { hasFile, lookOf, moveStep, moveToLayer, openStep, stepMenu } from './actions';
import { factsOf, isEditedSince, resultOf, StepStatusIcon } from './step-run';
import { usePipeline, type PipelineState } from './store';

const WRITING: Record<string, string> = { append: 'Appends', merge: 'Merges', history: 'History' };

const NAMES_SHOWN = 6;

function summaryOf({ type, layer, values }: Step): string {
  if (type === 'maintain') return maintainedBy(values, layer, LAYERS).join(', ');
  if (type === 'notebook' && values.notebook) return `${asText(values.notebook)} · v${String(values.version ?? '?')}`;
  return asText(values[type === 'sql' ? 'query' : type]).replace(/\s+/g, ' ');
}

export function StepCard({ step, isTabStop }: { step: Step; isTabStop: boolean }): ReactElement {
  const store = useStore<PipelineState>();
  const { id } = step;
  const element = useRef<HTMLDivElement>(null);
  const [menuAt, setMenuAt] = useState<DOMRect>();
  const isSelected = useEditor(({ selection }) => selection.nodes.includes(id));
  const request = useEditor(({ scrollRequest }) => (scrollRequest?.node === id ? scrollRequest : undefined));
  const problems = worstFirst(useEditor((state) => state.problems).filter(({ node }) => node === id));
  const tables = usePipeline((state) => state.tables.find((own) => own.id === id));
  const record = useRun(({ shown }) => shown?.record);
  const ran = resultOf(id, record?.steps.filter((own) => !isEditedSince(own, tables)) ?? []);
  const { title, icon } = lookOf(step);
  const [worst] = problems;

  useEffect(() => {
    if (!request) return;
    element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (request.focus) element.current?.focus();
    scrollDone(store);
  }, [store, request]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const place = LAYERS.indexOf(step.layer);
    const keys: Record<string, () => void> = {
      Enter: () => reveal(store, id, []),
      ' ': () => inspect(store, id),
      'Alt ArrowUp': () => moveStep(store, step, -1),
      'Alt ArrowDown': () => moveStep(store, step, 1),
      'Alt ArrowLeft': () => moveToLayer(store, step, LAYERS[place - 1]),
      'Alt ArrowRight': () => moveToLayer(store, step, LAYERS[place + 1]),
    };
    const action = event.ctrlKey || event.metaKey ? undefined : keys[(event.altKey ? 'Alt ' : '') + event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  const writes = step.table && step.forEach.length === 0 ? [step.table] : (tables?.writes ?? []);
  const issues = worst && { severity: worst.severity, messages: problems.map(({ message }) => message) };
  return (
    <li>
      <div
        ref={element}
        role="button"
        className={isSelected ? 'step selected' : 'step'}
        data-id={id}
        tabIndex={isTabStop ? 0 : -1}
        aria-pressed={isSelected}
        aria-description={issues?.messages.join(' ')}
        onFocus={() => isSelected || select(store, [id])}
        onClick={() => inspect(store, id)}
        onDoubleClick={() => hasFile(step) && openStep(store, step)}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => {
          event.preventDefault();
          setMenuAt(new DOMRect(event.clientX, event.clientY));
        }}
      >
        <NodeCard
          face={{ icon, tone: `step-${step.type}`, title: id, name: title, summary: summaryOf(step), issues }}
          onShowIssues={() => worst && showProblem(store, worst)}
        >
          {step.type !== 'maintain' && <Tables verb="Reads" names={tables?.reads ?? []} />}
          <Tables verb={WRITING[step.mode] ?? 'Writes'} names={writes} />
          {step.forEach.length > 0 && <Tables verb="For" names={[counted(step.forEach.length, 'set')]} />}
          <Tables verb="After" names={step.after} />
          {record && ran && (
            <div className="step-run">
              <StepStatusIcon step={ran} record={record} />
              <span>
                {Object.values(factsOf(ran, record)).filter(Boolean).join(' · ')}
                {ran.status === 'running' && ran.reason && ` · ${ran.reason}`}
              </span>
            </div>
          )}
        </NodeCard>
      </div>
      {menuAt && <Menu label={id} items={stepMenu(store, step)} anchor={menuAt} onClose={() => setMenuAt(undefined)} />}
    </li>
  );
}

function Tables({ verb, names }: { verb: string; names: readonly string[] }): ReactElement | null {
  if (names.length === 0) return null;
  const more = names.length - NAMES_SHOWN;
  return (
    <div className="step-tables">
      <span className="dim">{verb}</span>
      <span title={names.join(', ')}>
        {[...names.slice(0, NAMES_SHOWN), ...(more > 0 ? [`${more} more`] : [])].join(', ')}
      </span>
    </div>
  );
}
