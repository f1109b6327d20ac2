import type { KeyboardEvent } from 'react';

const ARROWS = { vertical: ['ArrowUp', 'ArrowDown'], horizontal: ['ArrowLeft', 'ArrowRight'] };

/** Moves the focus among the visible elements that match `selector`, with the arrows, Home and End. */
export function roveFocus(event: KeyboardEvent, selector: string, direction: keyof typeof ARROWS): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)].filter((item) =>
    item.checkVisibility(),
  );
  const current = items.findIndex((item) => item === event.target);
  const [back = '', forth = ''] = ARROWS[direction];
  const next = { [back]: current - 1, [forth]: (current + 1) % items.length, Home: 0, End: -1 }[event.key];
  if (current < 0 || next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}
