/** Pointer capture, since a webview loses an HTML drag for good once the pointer has strayed outside it. */
import type { DOMAttributes, PointerEvent, ReactElement } from 'react';
import { create } from 'zustand';
import type { PaletteItem } from '../../core/metamodel/entry';
import { Icon } from '../controls/icon';
import type { FlowLink } from '../job-state/elements';
import { linkAt, useFlow } from '../job-state/flow-store';
import { spotAt } from '../job-state/viewport';
import { canSplice, type Placement } from '../job-state/placing';

const DRAG_THRESHOLD = 5;

const useDrag = create<{ dragged?: { item: PaletteItem; x: number; y: number } }>(() => ({}));

let pressedAt = { x: 0, y: 0 };
let wasDragged = false;

/** The handlers of a palette item, which adds its node by a click or by a drop. */
export function dragFromPalette(
  item: PaletteItem,
  add: (item: PaletteItem, placement?: Placement) => void,
): DOMAttributes<HTMLElement> {
  const isOverCanvas = ({ clientX, clientY }: PointerEvent): boolean =>
    Boolean(document.elementFromPoint(clientX, clientY)?.closest('.surface'));
  const linkUnder = (event: PointerEvent): FlowLink | undefined =>
    canSplice(item.values.type) && isOverCanvas(event) ? linkAt(event.clientX, event.clientY) : undefined;
  const stop = (): void => {
    useDrag.setState({ dragged: undefined });
    useFlow.setState({ dropLink: undefined });
  };

  return {
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      pressedAt = { x: event.clientX, y: event.clientY };
      wasDragged = false;
    },
    onPointerMove(event) {
      const { clientX: x, clientY: y } = event;
      if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
      wasDragged ||= Math.hypot(x - pressedAt.x, y - pressedAt.y) > DRAG_THRESHOLD;
      if (!wasDragged) return;
      useDrag.setState({ dragged: { item, x, y } });
      useFlow.setState({ dropLink: linkUnder(event)?.id });
    },
    onPointerUp(event) {
      if (!useDrag.getState().dragged || !isOverCanvas(event)) return;
      const link = linkUnder(event)?.data?.end;
      const position = spotAt({ x: event.clientX, y: event.clientY });
      stop();
      add(item, link ? { kind: 'into', link } : { kind: 'at', position });
    },
    onLostPointerCapture: stop,
    // A click with no count of presses comes from the keyboard.
    onClick: ({ detail }) => (detail === 0 || !wasDragged) && add(item),
  };
}

export function DragGhost(): ReactElement | undefined {
  const dragged = useDrag((state) => state.dragged);
  if (!dragged) return undefined;
  const { item, x, y } = dragged;
  return (
    <div className={`drag-ghost tone-${item.section}`} style={{ left: x, top: y }}>
      <Icon name={item.icon} className="tone-icon" />
      {item.title}
    </div>
  );
}
