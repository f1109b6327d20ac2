import { clipboardText } from '../../../core/edit/clipboard';
import type { Position } from '../../../core/model/job';
import { actsOnCanvas } from '../../editor/keys';
import { announce, type Store } from '../../editor/store';
import type { JobState } from '../../job-state/store';
import { spotAt, surfaceBox } from '../../job-state/viewport';
import { deleteSelection, paste } from './graph-edits';

/** Nodes travel as text, so they can be pasted into any job, on a canvas or in a text editor. */
export function followClipboard(store: Store<JobState>): void {
  const copy = (event: ClipboardEvent): boolean => {
    const text = actsOnCanvas(document.activeElement) && selectionText(store);
    if (!text) return false;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
    announce(store, 'Copied.');
    return true;
  };
  document.addEventListener('copy', copy);
  document.addEventListener('cut', (event) => copy(event) && deleteSelection(store));
  document.addEventListener('paste', (event) => {
    if (!actsOnCanvas(document.activeElement)) return;
    event.preventDefault();
    paste(store, event.clipboardData?.getData('text/plain') ?? '', spotInView(store));
  });
}

export function copySelection(store: Store<JobState>): void {
  void navigator.clipboard.writeText(selectionText(store) ?? '');
}

export function pasteAt(store: Store<JobState>, position: Position): void {
  navigator.clipboard.readText().then(
    (text) => paste(store, text, position),
    () =>
      announce(store, 'The clipboard may not be read from a menu here. Paste with the keyboard.', { visible: true }),
  );
}

function selectionText(store: Store<JobState>): string | undefined {
  const selection = store.state.selection.nodes;
  return selection.length > 0 ? clipboardText(store.state.document, selection, store.state.uri) : undefined;
}

function spotInView(store: Store<JobState>): Position {
  const { x, y, width, height } = surfaceBox();
  return spotAt(store, { x: x + width / 4, y: y + height / 2 });
}
