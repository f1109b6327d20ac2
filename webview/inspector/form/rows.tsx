import { useState, type KeyboardEvent, type PointerEvent, type ReactElement, type ReactNode } from 'react';
import type { JsonPath } from '../../../core/syntax/json';
import { Button, IconButton } from '../../controls/button';
import { Icon } from '../../controls/icon';
import { useForm } from './host';
import { pathAttribute, startsWith, type Slot } from './slot';

const FIRST_ROWS = 40;

interface RowsProps {
  slot: Slot;
  /** The index or key of each row. */
  keys: readonly (string | number)[];
  /** Also called for the place after the last row, which adds one. */
  children(index: number): ReactNode;
}

/** Each row is an editor of its own, so a long list starts folded. */
export function Rows({ slot, keys, children }: RowsProps): ReactElement {
  const { host, wanted } = useForm();
  const [showsAll, setShowsAll] = useState(keys.length <= FIRST_ROWS);
  const wantedKey = startsWith(wanted, slot.path) ? wanted?.[slot.path.length] : undefined;
  if (!showsAll && keys.findIndex((key) => key === wantedKey) >= FIRST_ROWS) setShowsAll(true);
  const isCut = !showsAll && keys.length > FIRST_ROWS;
  const count = isCut ? FIRST_ROWS : keys.length + (host.readOnly ? 0 : 1);
  return (
    <div className="rows" role="group" aria-label={slot.label}>
      {Array.from({ length: count }, (_, index) => children(index))}
      {isCut && (
        <Button look="link" icon="unfold" onClick={() => setShowsAll(true)}>
          Show all {keys.length}
        </Button>
      )}
    </div>
  );
}

export interface RowActions {
  index: number;
  count: number;
  move(to: number): void;
  remove(): void;
}

interface RowProps {
  path: JsonPath;
  label: string;
  className?: string;
  /** None on the row that adds one. */
  actions: RowActions | undefined;
  children: ReactNode;
}

/** It moves by its grip, or with Alt and an arrow key. */
export function Row({ path, label, className = '', actions, children }: RowProps): ReactElement {
  const { host } = useForm();
  const [dragged, setDragged] = useState<{ startY: number; by: number }>();
  const active = host.readOnly ? undefined : actions;

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!active || !event.altKey || (event.key !== 'ArrowUp' && event.key !== 'ArrowDown')) return;
    event.preventDefault();
    event.stopPropagation();
    const to = active.index + (event.key === 'ArrowUp' ? -1 : 1);
    if (to >= 0 && to < active.count) active.move(to);
  };

  const onDrop = (event: PointerEvent): void => {
    setDragged(undefined);
    const row = event.currentTarget.parentElement;
    const others = [...(row?.parentElement?.children ?? [])].slice(0, active?.count).filter((other) => other !== row);
    const to = others.filter((other) => {
      const { top, height } = other.getBoundingClientRect();
      return top + height / 2 < event.clientY;
    }).length;
    if (dragged && to !== active?.index) active?.move(to);
  };

  return (
    <div
      className={`row ${className} ${dragged ? 'row-dragged' : ''}`}
      style={dragged && { translate: `0 ${dragged.by}px` }}
      {...pathAttribute(path)}
      onKeyDown={onKeyDown}
    >
      {active && active.count > 1 && (
        <span
          className="row-grip"
          title="Drag to move (Alt+Up, Alt+Down)"
          onPointerDown={(event) => {
            event.preventDefault();
            event.currentTarget.setPointerCapture(event.pointerId);
            setDragged({ startY: event.clientY, by: 0 });
          }}
          onPointerMove={(event) => dragged && setDragged({ ...dragged, by: event.clientY - dragged.startY })}
          onPointerUp={onDrop}
          onPointerCancel={() => setDragged(undefined)}
        >
          <Icon name="gripper" />
        </span>
      )}
      {children}
      {active && <IconButton className="row-remove" icon="close" label={`Remove ${label}`} onClick={active.remove} />}
    </div>
  );
}
