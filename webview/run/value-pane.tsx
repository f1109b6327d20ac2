import type { ReactElement } from 'react';
import { copyRequest } from '../../core/protocol/run-canvas';
import type { ColumnInfo } from '../../core/run/events';
import { counted } from '../../core/run/wording';
import type { Json } from '../../core/syntax/json';
import { IconButton } from '../controls/button';
import { announce, showRefusal, useStore, type Store } from '../editor/store';
import { tableText, valueText, type Row } from './cells';

export function copyText(store: Store, text: string, what: string): void {
  store.host.ask(copyRequest, { text }).then(
    () => announce(store, `Copied ${what}.`),
    (error) => showRefusal(store, error),
  );
}

export function copyRows(
  store: Store,
  rows: readonly Row[],
  columns: readonly ColumnInfo[],
  withHeader: boolean,
): void {
  copyText(store, tableText(rows, columns, withHeader), counted(rows.length, 'row'));
}

interface ValuePaneProps {
  column: ColumnInfo;
  value: Json | undefined;
  onClose(): void;
}

/** The whole of the active cell, with nested values laid out. */
export function ValuePane({ column, value, onClose }: ValuePaneProps): ReactElement {
  const store = useStore();
  const text = value === null || value === undefined ? '' : valueText(value, 2);
  return (
    <section className="value-pane" aria-label="Value">
      <header>
        <span className="grid-name">{column.name}</span>
        <IconButton
          icon="copy"
          label="Copy the exact value"
          disabled={!text}
          onClick={() => copyText(store, text, 'the value')}
        />
        <IconButton icon="close" label="Close the value" onClick={onClose} />
      </header>
      <div tabIndex={0}>
        <p className="grid-type">{column.type}</p>
        {value === null && <span className="value-null">NULL</span>}
        {value === '' && <span className="value-empty">empty</span>}
        <pre>{text}</pre>
      </div>
    </section>
  );
}
