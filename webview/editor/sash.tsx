import type { KeyboardEvent, PointerEvent, ReactElement } from 'react';
import { useRemembered } from './store';

const KEY_INCREMENT = 24;

interface SashOptions {
  label: string;
  /** The edge of its parent that it lies on. */
  edge: 'left' | 'top';
  initial: number;
  least: number;
}

/** A size that the user can change, and the edge to drag for that. The sized element draws the edge as a child. */
export function useSash({ label, edge, initial, least }: SashOptions): [size: number, sash: ReactElement] {
  const [size, setSize] = useRemembered(label, initial);
  const resize = (wanted: number): void => {
    const most = 0.8 * (edge === 'left' ? window.innerWidth : window.innerHeight);
    setSize(Math.round(Math.max(least, Math.min(most, wanted))));
  };

  const onPointerMove = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void => {
    if (!currentTarget.hasPointerCapture(pointerId) || !currentTarget.parentElement) return;
    const { right, bottom } = currentTarget.parentElement.getBoundingClientRect();
    resize(edge === 'left' ? right - clientX : bottom - clientY);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const delta = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1 }[event.key];
    if (delta) resize(size + delta * KEY_INCREMENT);
  };

  return [
    size,
    <div
      className={`sash sash-${edge}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === 'left' ? 'vertical' : 'horizontal'}
      aria-valuenow={size}
      aria-valuemin={least}
      aria-valuemax={Math.max(window.innerWidth, window.innerHeight)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => resize(initial)}
      onKeyDown={onKeyDown}
    />,
  ];
}
