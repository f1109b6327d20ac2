import type { ReactElement } from 'react';
import type { Json } from '../../core/syntax/json';
import { copyRequest } from '../../core/protocol/run-canvas';
import type { ColumnInfo } from '../../core/run/events';
import { counted } from '../../core/run/wording';
import { IconButton } from '../controls/button';
import { ask } from '../editor/bridge';
import { announce } from '../editor/store';
import { tableText, valueText, type Row } from './cells';
import { showRefusal } from './run-store';

export function copyText(text: string, what: string): void {
  ask(copyRequest, { text }).then(() => announce(`Copied ${what}.`), showRefusal);
}

export function copyRows(rows: readonly Row[], columns: readonly ColumnInfo[], withHeader: boolean): void {
  copyText(tableText(rows, columns, withHeader), counted(rows.length, 'row'));
}

interface ValuePaneProps {
  column: ColumnInfo;
  value: Json | undefined;
  onClose(): void;
}

/** The whole of the active cell, with nested values laid out. */
export function ValuePane({ column, value, onClose }: ValuePaneProps): ReactElement {
  const text = value === null || value === undefined ? '' : valueText(value, 2);
  return (
    <section className="value-pane" aria-label="Value">
      <header>
        <span className="grid-name">{column.name}</span>
        <IconButton
          icon="copy"
          label="Copy the exact value"
          disabled={!text}
          onClick={() => copyText(text, 'the value')}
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
