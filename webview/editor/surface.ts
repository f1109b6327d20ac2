import { focusNode, useEditor } from './store';

/** Puts the focus on the last selected node, or else on the area that the nodes are drawn on. */
export function focusSurface(): void {
  const node = useEditor.getState().selection.at(-1);
  document.querySelector<HTMLElement>('.surface')?.focus({ preventScroll: true });
  if (node !== undefined) focusNode(node);
}
