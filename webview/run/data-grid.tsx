import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import {
  useCallback,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
} from 'react';
import type { ColumnInfo, Table } from '../../core/run/events';
import type { ColumnProfile } from '../../core/run/preview';
import type { Json } from '../../core/syntax/json';
import { Icon } from '../controls/icon';
import { Menu, type MenuItem } from '../controls/menu';
import { useStore } from '../editor/store';
import { cellText, isNumeric, sortedRows, type Row, type Sorting } from './cells';
import { countsText, ProfileSketch, profileText } from './column-profile';
import './data-grid.css';
import { cellAfterKey, rectangleOf, type Cell, type Selection } from './grid-selection';
import { copyRows, ValuePane } from './value-pane';

export const ROW_HEIGHT = 22;
export const HEADER_HEIGHT = 26;
const PROFILE_HEIGHT = 60;
const GUTTER_WIDTH = 44;
const CHARACTER_WIDTH = 7.3;
const PROFILE_CHARACTER_WIDTH = 5.8;
const MEASURED_ROWS = 100;

interface DataGridProps {
  label: string;
  table: Table;
  /** One for each column. It shows as a row under the header. */
  profile?: readonly ColumnProfile[];
  /** What a cell's menu offers besides Copy. */
  cellActions?(row: Row, column: number): MenuItem[];
}

/** Draws only the cells in sight. Give it a new `key` with a new table. */
export function DataGrid({ label, table, profile, cellActions }: DataGridProps): ReactElement {
  const store = useStore();
  const { columns } = table;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const headerRow = profile ? -2 : -1;
  const [sorting, setSorting] = useState<Sorting>();
  const [chosen, setChosen] = useState<Selection>();
  const [showsValue, setShowsValue] = useState(false);
  const [menu, setMenu] = useState<{ cell: Cell; anchor: DOMRect }>();
  const rows = useMemo(() => sortedRows(table.rows, columns, sorting), [table, columns, sorting]);
  const widths = useMemo(() => widthsOf(table, profile), [table, profile]);
  const corner = { row: headerRow, column: 0 };
  const selection = chosen && chosen.active.row >= headerRow ? chosen : { anchor: corner, active: corner };
  const { active } = selection;
  const area = rectangleOf(selection);

  const down = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEADER_HEIGHT + (profile ? PROFILE_HEIGHT : 0),
    scrollPaddingStart: HEADER_HEIGHT,
    overscan: 8,
    rangeExtractor: useRangeKeeping(active.row),
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => widths[index] ?? 0,
    paddingStart: GUTTER_WIDTH,
    scrollPaddingStart: GUTTER_WIDTH,
    overscan: 2,
    rangeExtractor: useRangeKeeping(active.column),
  });
  useEffect(() => across.measure(), [across, widths]);

  const moveTo = (cell: Cell, extend: boolean): void =>
    setChosen({ anchor: extend ? selection.anchor : cell, active: cell });

  const activate = ({ row, column }: Cell): void => {
    if (row !== headerRow) return setShowsValue(true);
    if (sorting?.column !== column) setSorting({ column, descending: false });
    else setSorting(sorting.descending ? undefined : { column, descending: true });
  };

  const copy = (): void => {
    const [from, to] = [area.left, area.right + 1];
    // A header alone stands for its whole column.
    const copied = area.bottom < 0 ? rows : rows.slice(Math.max(0, area.top), area.bottom + 1);
    copyRows(
      store,
      copied.map((row) => row.slice(from, to)),
      columns.slice(from, to),
      area.top < 0,
    );
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const command = event.ctrlKey || event.metaKey;
    const rowsPerPage = Math.max(1, Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 2);
    const target = cellAfterKey(active, event.key, command, {
      firstRow: headerRow,
      rows: rows.length,
      columns: columns.length,
      rowsPerPage,
    });
    if (event.altKey) return;
    if (target) {
      moveTo(target, event.shiftKey);
      if (target.row < 0) down.scrollToOffset(0);
      else down.scrollToIndex(target.row);
      across.scrollToIndex(target.column);
    } else if (command && event.key === 'a')
      setChosen({ anchor: { row: rows.length - 1, column: columns.length - 1 }, active: corner });
    else if (command && event.key === 'c') copy();
    else if (!command && (event.key === 'Enter' || event.key === ' ')) activate(active);
    else if (event.key === 'Escape' && showsValue) setShowsValue(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const isSelected = ({ row, column }: Cell): boolean =>
    row >= area.top && row <= area.bottom && column >= area.left && column <= area.right;

  const openMenu = (event: MouseEvent, cell: Cell, anchor: DOMRect | undefined): void => {
    event.preventDefault();
    event.stopPropagation();
    if (!isSelected(cell)) moveTo(cell, false);
    setMenu(anchor && { cell, anchor });
  };

  /** The cells of one row that are in sight. */
  const cellsOf = (row: number, draw: (column: ColumnInfo, index: number) => ComponentProps<'div'>): ReactElement[] =>
    across.getVirtualItems().map(({ index, start, size }) => {
      const cell = { row, column: index };
      const column = columns[index] ?? { name: '', type: '' };
      return (
        <div
          key={index}
          id={`${id}${row}:${index}`}
          role="gridcell"
          aria-colindex={index + 1}
          aria-selected={isSelected(cell)}
          data-active={(row === active.row && index === active.column) || undefined}
          data-numeric={isNumeric(column) || undefined}
          style={{ left: start, width: size }}
          onPointerDown={(event) => event.button === 0 && moveTo(cell, event.shiftKey)}
          onContextMenu={(event) => openMenu(event, cell, new DOMRect(event.clientX, event.clientY))}
          onPointerEnter={(event) =>
            event.buttons === 1 && document.activeElement === scroller.current && moveTo(cell, true)
          }
          onDoubleClick={() => row !== headerRow && activate(cell)}
          {...draw(column, index)}
        />
      );
    });

  const activeColumn = columns[active.column];
  const activeId = `${id}${active.row}:${active.column}`;
  const menuRow = menu && rows[menu.cell.row];
  const activeProfile = profile?.[active.column];
  return (
    <div className="data-view">
      <div
        ref={scroller}
        className="data-grid"
        role="grid"
        aria-label={label}
        aria-readonly
        aria-multiselectable
        aria-rowcount={rows.length - headerRow}
        aria-colcount={columns.length}
        aria-activedescendant={activeColumn && activeId}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => openMenu(event, active, document.getElementById(activeId)?.getBoundingClientRect())}
      >
        <div role="rowgroup" style={{ height: down.getTotalSize(), width: across.getTotalSize() }}>
          <div role="row" aria-rowindex={1} className="grid-header" style={{ height: HEADER_HEIGHT }}>
            <span className="grid-gutter" aria-hidden style={{ width: GUTTER_WIDTH }} />
            {cellsOf(headerRow, (column, index) => ({
              ...headerCell(column, sorting?.column === index ? sorting : undefined),
              onClick: (event) => !event.shiftKey && activate({ row: headerRow, column: index }),
            }))}
          </div>
          {profile && (
            <div
              role="row"
              aria-rowindex={2}
              className="grid-profile"
              style={{ top: HEADER_HEIGHT, height: PROFILE_HEIGHT }}
            >
              <span className="grid-gutter" aria-hidden style={{ width: GUTTER_WIDTH }} />
              {cellsOf(-1, (_, index) => ({ children: profile[index] && <ProfileSketch profile={profile[index]} /> }))}
            </div>
          )}
          {down.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              role="row"
              aria-rowindex={index + 1 - headerRow}
              className="grid-row"
              style={{ top: start, height: ROW_HEIGHT }}
            >
              <span className="grid-gutter" aria-hidden style={{ width: GUTTER_WIDTH }}>
                {index + 1}
              </span>
              {cellsOf(index, (_, column) => valueCell(rows[index]?.[column] ?? null))}
            </div>
          ))}
        </div>
      </div>
      {menu && (
        <Menu
          label="Cell"
          anchor={menu.anchor}
          items={[
            { title: 'Copy', icon: 'copy', run: copy },
            ...((menuRow && cellActions?.(menuRow, menu.cell.column)) ?? []),
          ]}
          onClose={() => setMenu(undefined)}
        />
      )}
      {showsValue && activeColumn && (
        <ValuePane
          column={activeColumn}
          value={
            active.row >= 0 ? (rows[active.row]?.[active.column] ?? null) : activeProfile && profileText(activeProfile)
          }
          onClose={() => {
            setShowsValue(false);
            scroller.current?.focus();
          }}
        />
      )}
    </div>
  );
}

/** A screen reader follows the active cell, so that one is drawn even out of sight. */
function useRangeKeeping(index: number): (range: Range) => number[] {
  return useCallback(
    (range) => [...new Set([...defaultRangeExtractor(range), ...(index >= 0 ? [index] : [])])].sort((a, b) => a - b),
    [index],
  );
}

function headerCell({ name, type }: ColumnInfo, sorting: Sorting | undefined): ComponentProps<'div'> {
  return {
    role: 'columnheader',
    title: `${name}: ${type}\nClick to sort the rows shown.`,
    'aria-sort': sorting && (sorting.descending ? 'descending' : 'ascending'),
    children: (
      <>
        <span className="grid-name">{name}</span> <span className="grid-type">{type}</span>
        {sorting && <Icon name={sorting.descending ? 'arrow-down' : 'arrow-up'} />}
      </>
    ),
  };
}

function valueCell(value: Json): ComponentProps<'div'> {
  const text = cellText(value);
  if (value !== null && value !== '') return { children: text, title: text.length > 30 ? text : undefined };
  return {
    'aria-label': value === null ? 'NULL, no value' : 'Empty text',
    children: <span className={value === null ? 'value-null' : 'value-empty'}>{text}</span>,
  };
}

function widthsOf({ columns, rows }: Table, profile: DataGridProps['profile']): number[] {
  const measured: Row[] = rows.slice(0, MEASURED_ROWS);
  return columns.map(({ name, type }, index) => {
    const heading = name.length + Math.min(type.length, 13) + 3;
    const characters = Math.max(heading, ...measured.map((row) => cellText(row[index] ?? null).length));
    const least = profile?.[index] ? Math.max(112, countsText(profile[index]).length * PROFILE_CHARACTER_WIDTH) : 44;
    return Math.round(Math.min(320, Math.max(least, characters * CHARACTER_WIDTH))) + 20;
  });
}
