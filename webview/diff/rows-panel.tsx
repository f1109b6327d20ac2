import { useEffect, useMemo, useRef, type ReactElement } from 'react';
import {
  caveatsOf,
  columnChangesOf,
  hasRowChanges,
  rowSummaryOf,
  type DestinationDiff,
  type RowDiff,
} from '../../core/diff/comparison';
import { CHANGES, DIFFERENCE_WORDS, type Change } from '../../core/diff/job-diff';
import { counted } from '../../core/run/wording';
import type { Json } from '../../core/syntax/json';
import { Button, IconButton } from '../controls/button';
import { useSash } from '../editor/sash';
import { usePageStore } from '../editor/store';
import { cellText, valueText } from '../run/cells';
import { Notice, Spinner } from '../run/notices';
import { closeRows, compareRows, keysOf, logicOf, toggleKey, useCompare, type CompareState } from './store';

const SIGNS: Record<Change, string> = { added: '+', changed: '~', removed: '−' };

export function useAreRowsStale(): boolean {
  const [rows, comparison] = [useCompare((state) => state.rows), useCompare((state) => state.comparison)];
  return useMemo(() => !!rows && !!comparison && rows.logic !== logicOf(comparison), [rows, comparison]);
}

/** On a destination's card. */
export function RowCounts({ rows }: { rows: RowDiff }): ReactElement {
  return (
    <span className="row-counts" title={rowSummaryOf(rows)}>
      {!hasRowChanges(rows) && (columnChangesOf(rows).length > 0 ? 'other columns' : 'same rows')}
      {CHANGES.filter((change) => rows[change] > 0).map((change) => (
        <span key={change} data-difference={change}>
          <b>{SIGNS[change]}</b>
          {rows[change].toLocaleString('en')}
        </span>
      ))}
    </span>
  );
}

export function RowsPanel(): ReactElement | undefined {
  const store = usePageStore<CompareState>();
  const { rows, rowsFailure: failure, underWay } = useCompare();
  const isStale = useAreRowsStale();
  const [height, sash] = useSash({ label: 'Height of the rows', edge: 'top', initial: 340, least: 120 });
  if (!rows && !failure && !underWay) return undefined;
  const again = (title: string, force = false): ReactElement => (
    <Button look="link" onClick={() => void compareRows(store, { force })}>
      {title}
    </Button>
  );
  const place = failure?.location?.node ?? failure?.node;
  return (
    <section className="bottom-panel rows-panel" aria-label="Rows" style={{ height }}>
      <header>
        <h2>Rows</h2>
        <span className="dim" role="status">
          {underWay && <Spinner />}
          {underWay
            ? `${underWay.activity || 'Running both versions'}…`
            : rows && `Compared ${rows.basis}. Nothing was written.`}
        </span>
        <IconButton icon="close" label="Close the rows" onClick={() => closeRows(store)} />
      </header>
      <div className="rows-scroll" tabIndex={0} role="group" aria-label="Destinations" aria-busy={!!underWay}>
        {failure && (
          <div role="alert">
            <Notice severity="error" actions={failure.canForce && again('Run Anyway', true)}>
              {place && <strong>{place}: </strong>}
              {failure.message}
            </Notice>
          </div>
        )}
        {isStale && !underWay && (
          <Notice severity="warning" actions={again('Compare Again')}>
            The job has changed since these rows were compared.
          </Notice>
        )}
        {rows?.destinations.length === 0 && <p className="empty-note">Neither version has a destination.</p>}
        {rows?.destinations
          .toSorted((first, second) => Number(hasRowChanges(second)) - Number(hasRowChanges(first)))
          .map((destination) => (
            <Destination key={destination.node} destination={destination} />
          ))}
      </div>
      {sash}
    </section>
  );
}

function Destination({ destination }: { destination: DestinationDiff }): ReactElement {
  const { node, rows, added, removed, changed } = destination;
  const isSelected = useCompare(({ selected }) => selected === node);
  const element = useRef<HTMLElement>(null);
  useEffect(() => void (isSelected && element.current?.scrollIntoView({ block: 'nearest' })), [isSelected]);
  const isUnpaired = destination.keys.length === 0 && added > 0 && removed > 0;
  const notes = [
    ...caveatsOf(destination),
    isUnpaired && 'Choose one with the key in a column’s header.',
    rows.length < added + removed + changed && `The sample has ${counted(rows.length, 'row')}.`,
  ].filter(Boolean);
  return (
    <section ref={element} className="destination-rows" aria-label={`Rows of ${node}`}>
      <h3>
        {node} <span>{rowSummaryOf(destination)}</span>
      </h3>
      <ul className="column-changes" aria-label="Columns that changed">
        {columnChangesOf(destination).map(({ name, text }) => (
          <li key={name}>
            <strong>{name}</strong> {text}
          </li>
        ))}
      </ul>
      {notes.length > 0 && <p className="dim">{notes.join(' ')}</p>}
      {rows.length > 0 && <Samples destination={destination} />}
    </section>
  );
}

function Samples({ destination }: { destination: DestinationDiff }): ReactElement {
  const store = usePageStore<CompareState>();
  const keys = keysOf(
    useCompare((state) => state.keys),
    destination,
  );
  const rank = ({ name, changed }: RowDiff['columns'][number]): number =>
    destination.keys.includes(name) ? 0 : changed > 0 ? 1 : 2;
  const columns = destination.columns.map((column, at) => ({ ...column, at })).sort((a, b) => rank(a) - rank(b));
  return (
    <table className="sample-rows">
      <thead>
        <tr>
          <th scope="col">
            <span className="sr-only">Change</span>
          </th>
          {columns.map(({ name, before, after }) => (
            <th key={name} scope="col">
              <div>
                {name} <span className="dim">{after ?? before}</span>
                {before !== null && after !== null && (
                  <IconButton
                    icon="key"
                    label={`Pair rows by ${name}`}
                    aria-pressed={keys.includes(name)}
                    onClick={() => toggleKey(store, destination, name)}
                  />
                )}
              </div>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {destination.rows.map(({ before, after, differing }, index) => {
          const change = !before ? 'added' : !after ? 'removed' : 'changed';
          return (
            <tr key={index} data-difference={change}>
              <th scope="row">{DIFFERENCE_WORDS[change]}</th>
              {columns.map(({ name, at, ...types }) => {
                const old = before && types.before !== null ? <Cell value={before[at] ?? null} /> : undefined;
                const fresh = after && types.after !== null ? <Cell value={after[at] ?? null} /> : undefined;
                return (
                  <td key={name}>
                    {differing.includes(at) ? (
                      <>
                        <del>{old}</del> → <ins>{fresh}</ins>
                      </>
                    ) : (
                      (fresh ?? old)
                    )}
                  </td>
                );
              })}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Cell({ value }: { value: Json }): ReactElement {
  return (
    <span className={value === null || value === '' ? 'no-value' : undefined} title={valueText(value)}>
      {cellText(value)}
    </span>
  );
}
