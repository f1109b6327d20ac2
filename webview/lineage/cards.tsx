import { Handle, Position as Side, type Node, type NodeProps } from '@xyflow/react';
import type { ReactElement } from 'react';
import type { TableRun } from '../../core/project/last-runs';
import type { GraphTable } from '../../core/project/project-graph';
import { counted, STATUS_LOOKS } from '../../core/run/wording';
import { Icon } from '../controls/icon';
import { roveFocus } from '../editor/roving-focus';
import { usePageStore } from '../editor/store';
import { StatusIcon } from '../run/run-result';
import { tableId, type Direction, type Vertex } from './network';
import { centreOn, lightColumn, useLineage, type LineageState } from './store';

/** lineage.css has these too. */
export const HEAD_HEIGHT = 48;
export const ROW_HEIGHT = 20;
const FOOT_HEIGHT = 8;
const MOST_ROWS = 8;

type Column = GraphTable['columns'][number];

export type CardNode = Node<{ vertex: Vertex; columns: Column[]; hidden: Record<Direction, number> }, 'card'>;

const UNIT_LOOKS = {
  job: { icon: 'type-hierarchy', title: 'Job' },
  sql: { icon: 'code', title: 'SQL step' },
  notebook: { icon: 'notebook', title: 'Notebook' },
};

export function lookOf({ table, unit }: Vertex): { icon: string; tone: string; title: string } {
  if (unit) return { ...UNIT_LOOKS[unit.kind], tone: 'transformations' };
  return table.writers.length === 0
    ? { icon: 'database', tone: 'sources', title: 'Source' }
    : { icon: 'table', tone: 'destinations', title: 'Table' };
}

/** Its first columns, among which those that are lit take the last places. */
export function listedColumns({ columns }: GraphTable, lit: ReadonlySet<string> | undefined): Column[] {
  const isLit = ({ name }: Column): boolean => lit?.has(name.toLowerCase()) ?? false;
  const chosen = new Set(columns.toSorted((a, b) => Number(isLit(b)) - Number(isLit(a))).slice(0, MOST_ROWS));
  return columns.filter((column) => chosen.has(column));
}

function footnoteOf({ columns, complete }: GraphTable): string | undefined {
  if (columns.length > MOST_ROWS) return counted(columns.length - MOST_ROWS, 'more column');
  if (complete) return undefined;
  return columns.length === 0 ? 'Columns unknown' : 'It may have more';
}

export function sizeOf({ table }: Vertex): [width: number, height: number] {
  if (!table) return [160, HEAD_HEIGHT + 2];
  const rows = Math.min(table.columns.length, MOST_ROWS) + (footnoteOf(table) ? 1 : 0);
  return [220, HEAD_HEIGHT + rows * ROW_HEIGHT + FOOT_HEIGHT];
}

export function timeOf({ at }: TableRun): string {
  return new Date(at).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
}

export function Card({ data: { vertex, columns, hidden } }: NodeProps<CardNode>): ReactElement {
  const store = usePageStore<LineageState>();
  const { id, name, table, unit } = vertex;
  const { icon, tone, title } = lookOf(vertex);
  const isSelected = useLineage(({ selected }) => selected === id);
  const last = useLineage(({ runs }) => table && runs[table.key]?.last);
  const kind = [title, table?.format, ...new Set(unit?.steps.map(({ layer }) => layer))].filter(Boolean).join(' · ');
  const rows = last?.written?.rows;
  const footnote = table && footnoteOf(table);
  return (
    <div className={`lineage-card tone-${tone}`} data-kind={table ? 'table' : 'unit'}>
      <Handle type="target" position={Side.Left} isConnectable={false} />
      <Handle type="source" position={Side.Right} isConnectable={false} />
      <div className="lineage-head">
        <Icon name={icon} className="tone-icon" />
        <strong title={`${name}\n${kind}`}>{name}</strong>
        <span className="lineage-facts">
          {last && <StatusIcon status={last.status} />}
          <span>
            {!last && (table?.writers.length ? 'No run in the history' : kind)}
            {last &&
              `${timeOf(last)} · ${last.status === 'succeeded' && typeof rows === 'number' ? counted(rows, 'row') : STATUS_LOOKS[last.status].title}`}
          </span>
        </span>
      </div>
      {table && <Columns table={table} columns={columns} isTabStop={isSelected} />}
      {footnote && (
        <div className="lineage-footnote" title={table.trailEnd}>
          {footnote}
        </div>
      )}
      {(['above', 'below'] as const).map(
        (direction) =>
          hidden[direction] > 0 && (
            <button
              key={direction}
              type="button"
              className="lineage-more"
              data-direction={direction}
              tabIndex={isSelected ? 0 : -1}
              title={`${hidden[direction]} more ${direction === 'above' ? 'upstream' : 'downstream'}. Focus on ${name}`}
              onClick={() => centreOn(store, id)}
              onDoubleClick={(event) => event.stopPropagation()}
            >
              +{hidden[direction]}
            </button>
          ),
      )}
    </div>
  );
}

interface ColumnsProps {
  table: GraphTable;
  columns: readonly Column[];
  isTabStop: boolean;
}

/** One stop for Tab, with the arrows inside it. */
export function Columns({ table, columns, isTabStop }: ColumnsProps): ReactElement {
  const store = usePageStore<LineageState>();
  const trail = useLineage((state) => state.trail);
  const lit = trail?.path.columns.get(tableId(table.key));
  const asked = columns.find(({ name }) => trail?.table === table.key && trail.column === name);
  return (
    <div className="lineage-columns" onKeyDown={(event) => roveFocus(event, 'button', 'vertical')}>
      {columns.map((column) => (
        <button
          key={column.name}
          type="button"
          tabIndex={isTabStop && column === (asked ?? columns[0]) ? 0 : -1}
          aria-pressed={column === asked}
          data-lit={lit?.has(column.name.toLowerCase()) || undefined}
          title={`${column.name} ${column.type}`}
          onClick={() => lightColumn(store, { table: table.key, column: column.name })}
        >
          <span>{column.name}</span> <span className="lineage-type">{column.type}</span>
        </button>
      ))}
    </div>
  );
}
