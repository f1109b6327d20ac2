import { useEffect, useState, type KeyboardEvent, type ReactElement } from 'react';
import { hasRows, inputPortsOf, outputPortsOf } from '../../core/catalog/ports';
import type { JobNode } from '../../core/model/job';
import { lineageRequest } from '../../core/protocol/fields';
import type { ShownColumn } from '../../core/protocol/language';
import { Icon } from '../controls/icon';
import { TextInput } from '../controls/inputs';
import { announce, useRemembered, useStore } from '../editor/store';
import { columnsAt, showLineage, useJob, type JobState } from '../job-state/store';
import { Fold } from './form/fold';

const FILTER_FROM = 12;
const MOST_SHOWN = 200;

/** A list of columns, and the link that they leave by. */
interface Side {
  title: string;
  from: string | undefined;
}

function sidesOf(node: JobNode): Side[] {
  if (!hasRows(node.type)) return [];
  const inputs = inputPortsOf(node).filter(({ need, link }) => need === 'required' || link !== undefined);
  const outputs = outputPortsOf(node).map(({ port, label, link }) => ({ title: port ? label : 'Output', from: link }));
  return [
    ...inputs.map(({ label, link }) => ({ title: label, from: link })),
    ...(outputs.length > 0 ? outputs : [{ title: 'Written', from: node.id }]),
  ];
}

/** The columns that enter and leave a node. Choosing one lights up its lineage on the canvas. */
export function Columns({ node }: { node: JobNode }): ReactElement | null {
  const sides = sidesOf(node);
  const [open, setOpen] = useRemembered('columnsOpen', true);
  const [title, setTitle] = useState<string>();
  const side = sides.find((other) => other.title === title) ?? sides.findLast(({ from }) => from === node.id);
  const count = useJob((state) => columnsAt(state, side?.from)?.columns.length);
  if (!side) return null;
  return (
    <Fold title="Columns" count={count} open={open} onToggle={() => setOpen(!open)}>
      <div className="columns">
        {sides.length > 1 && (
          <span className="segments" role="group" aria-label="Which columns">
            {sides.map((other) => (
              <button
                key={other.title}
                type="button"
                aria-pressed={other === side}
                onClick={() => setTitle(other.title)}
              >
                {other.title}
              </button>
            ))}
          </span>
        )}
        <ColumnList key={side.title} node={node} side={side} />
      </div>
    </Fold>
  );
}

function ColumnList({ node, side }: { node: JobNode; side: Side }): ReactElement {
  const list = useJob((state) => columnsAt(state, side.from));
  const [filter, setFilter] = useState('');
  const [lastFocused, setLastFocused] = useState<number>();
  const columns = list?.columns ?? [];
  const [lit, setLit] = useLineage(side.from, columns);
  const matching = [...columns.entries()].filter(([, { name }]) => name.toLowerCase().includes(filter.toLowerCase()));
  const shown = matching.slice(0, MOST_SHOWN);
  const tabStop = shown.some(([index]) => index === lastFocused) ? lastFocused : shown[0]?.[0];

  return (
    <>
      {(columns.length > FILTER_FROM || filter !== '') && (
        <TextInput
          aria-label="Filter columns"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {shown.length > 0 && (
        <div role="toolbar" aria-orientation="vertical" aria-label={`${side.title} columns`} onKeyDown={moveFocus}>
          {shown.map(([index, { name, type, origin }]) => (
            <button
              key={index}
              type="button"
              className="column"
              title={`${name}${type && `: ${type}`}\n${origin ? `From ${origin}. ` : ''}Click to show its lineage.`}
              tabIndex={index === tabStop ? 0 : -1}
              aria-pressed={index === lit}
              onFocus={() => setLastFocused(index)}
              onClick={() => setLit(index === lit ? undefined : index)}
            >
              <Icon name="symbol-field" />
              <span className="column-name">{name}</span>
              {origin === node.id && node.type !== 'source' && <span className="column-new">new</span>}
              <span className="column-type">{type}</span>
            </button>
          ))}
        </div>
      )}
      {matching.length > shown.length && (
        <div className="field-help">And {matching.length - shown.length} more. Filter to find one.</div>
      )}
      {columns.length > 0 && matching.length === 0 && <div className="field-help">No column matches.</div>}
      {!list?.complete && <div className="field-help">{whyIncomplete(node, side, columns.length)}</div>}
    </>
  );
}

function whyIncomplete(node: JobNode, side: Side, count: number): string {
  if (node.type !== 'source' && (side.from === node.id ? node.links[0] : side.from) === undefined) {
    return 'Link an input to see its columns.';
  }
  return `${count > 0 ? 'There may be more.' : 'Not known yet.'} Preview the node, or give the source a schema.`;
}

/** The index of the lit column. Its lineage follows the job's changes for as long as the column is there. */
function useLineage(
  from: string | undefined,
  columns: readonly ShownColumn[],
): [number | undefined, (index?: number) => void] {
  const store = useStore<JobState>();
  const [chosen, setChosen] = useState<{ index: number; name: string }>();
  const analysis = useJob((state) => state.analysis);
  const name = chosen?.name;
  const index =
    chosen && columns[chosen.index]?.name === name ? chosen.index : columns.findIndex((column) => column.name === name);

  useEffect(() => {
    if (from === undefined || name === undefined || index < 0) return showLineage(store, undefined);
    let isCurrent = true;
    void store.host.ask(lineageRequest, { node: from, index }).then((ids) => {
      if (!isCurrent) return;
      if (store.state.lineage?.column !== name) announce(store, `${name} passes through ${ids.join(', ')}.`);
      showLineage(store, { column: name, nodes: new Set(ids) });
    });
    return () => void (isCurrent = false);
  }, [store, from, name, index, analysis]);

  // The canvas can put the light out too.
  useEffect(() => {
    const stop = store.subscribe((now, before) => before.lineage && !now.lineage && setChosen(undefined));
    return () => {
      stop();
      showLineage(store, undefined);
    };
  }, [store]);

  const choose = (next?: number): void =>
    setChosen(next === undefined ? undefined : { index: next, name: columns[next]?.name ?? '' });
  return [index < 0 ? undefined : index, choose];
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { firstElementChild, lastElementChild } = event.currentTarget;
  const { nextElementSibling, previousElementSibling } = event.target as HTMLElement;
  const targets = {
    ArrowDown: nextElementSibling,
    ArrowUp: previousElementSibling,
    Home: firstElementChild,
    End: lastElementChild,
  };
  if (!Object.hasOwn(targets, event.key)) return;
  event.preventDefault();
  (targets[event.key as keyof typeof targets] as HTMLElement | null)?.focus();
}
