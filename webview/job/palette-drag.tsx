/** Pointer capture, since a webview loses an HTML drag for good once the pointer has strayed outside it. */
import { useRef, type DOMAttributes, type PointerEvent, type ReactElement } from 'react';
import type { PaletteItem } from '../../core/metamodel/entry';
import { Icon } from '../controls/icon';
import { useStore } from '../editor/store';
import { linkId } from '../job-state/elements';
import { linkAt } from '../job-state/hit-testing';
import { canSplice, type LinkEnd, type Placement } from '../job-state/placing';
import { useJob, type JobState } from '../job-state/store';
import { spotAt } from '../job-state/viewport';

const DRAG_THRESHOLD = 5;

/** Gives the handlers of a palette item, which adds its node by a click or by a drop. */
export function usePaletteDrag(
  add: (item: PaletteItem, placement?: Placement) => void,
): (item: PaletteItem) => DOMAttributes<HTMLElement> {
  const store = useStore<JobState>();
  const press = useRef({ x: 0, y: 0, wasDragged: false });
  const stop = (): void => store.set({ paletteDrag: undefined, dropLink: undefined });

  return (item) => ({
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { x: event.clientX, y: event.clientY, wasDragged: false };
    },
    onPointerMove(event) {
      const { clientX: x, clientY: y } = event;
      if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
      press.current.wasDragged ||= Math.hypot(x - press.current.x, y - press.current.y) > DRAG_THRESHOLD;
      if (!press.current.wasDragged) return;
      const link = linkUnder(item, event);
      store.set({ paletteDrag: { item, x, y }, dropLink: link && linkId(link) });
    },
    onPointerUp(event) {
      if (!store.state.paletteDrag || !isOverCanvas(event)) return;
      const link = linkUnder(item, event);
      const position = spotAt(store, { x: event.clientX, y: event.clientY });
      stop();
      add(item, link ? { kind: 'into', link } : { kind: 'at', position });
    },
    onLostPointerCapture: stop,
    // The second press of a double click adds nothing, and leaves the focus on the new node.
    onMouseDown: (event) => event.detail > 1 && event.preventDefault(),
    // A click with no count of presses comes from the keyboard.
    onClick: ({ detail }) => (detail === 0 || (detail === 1 && !press.current.wasDragged)) && add(item),
  });
}

function isOverCanvas({ clientX, clientY }: PointerEvent): boolean {
  return Boolean(document.elementFromPoint(clientX, clientY)?.closest('.surface'));
}

function linkUnder({ values }: PaletteItem, event: PointerEvent): LinkEnd | undefined {
  return canSplice(values.type) && isOverCanvas(event) ? linkAt(event.clientX, event.clientY) : undefined;
}

export function DragGhost(): ReactElement | undefined {
  const dragged = useJob((state) => state.paletteDrag);
  if (!dragged) return undefined;
  const { item, x, y } = dragged;
  return (
    <div className={`drag-ghost tone-${item.section}`} style={{ left: x, top: y }}>
      <Icon name={item.icon} className="tone-icon" />
      {item.title}
    </div>
  );
}
