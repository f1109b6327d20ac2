import { focusNode, type Store } from './store';

/** Puts the focus on the last selected node, or else on the area that the nodes are drawn on. */
export function focusSurface(store: Store): void {
  const node = store.state.selection.nodes.at(-1);
  document.querySelector<HTMLElement>('.surface')?.focus({ preventScroll: true });
  if (node !== undefined) focusNode(store, node);
}

/** The focus is nowhere in a page that has just opened, or whose focused node is gone. An arrow then finds the nodes. */
export function catchStrayFocus(): () => void {
  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    if (target === document.body && key.startsWith('Arrow'))
      document.querySelector<HTMLElement>('.surface [data-id][tabindex]')?.focus();
  };
  document.addEventListener('keydown', onKeyDown);
  return () => document.removeEventListener('keydown', onKeyDown);
}
