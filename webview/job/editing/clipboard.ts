import { clipboardText } from '../../../core/edit/clipboard';
import type { Position } from '../../../core/model/job';
import { actsOnCanvas } from '../../editor/keys';
import { announce, useEditor } from '../../editor/store';
import { spotAt, surfaceBox } from '../../job-state/viewport';
import { deleteSelection, paste } from './graph-edits';
import { useJob } from '../../job-state/store';

/** Nodes travel as text, so they can be pasted into any job, on a canvas or in a text editor. */
export function followClipboard(): void {
  const copy = (event: ClipboardEvent): boolean => {
    const text = actsOnCanvas(document.activeElement) && selectionText();
    if (!text) return false;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
    announce('Copied.');
    return true;
  };
  document.addEventListener('copy', copy);
  document.addEventListener('cut', (event) => copy(event) && deleteSelection());
  document.addEventListener('paste', (event) => {
    if (!actsOnCanvas(document.activeElement)) return;
    event.preventDefault();
    paste(event.clipboardData?.getData('text/plain') ?? '', spotInView());
  });
}

export function copySelection(): void {
  void navigator.clipboard.writeText(selectionText() ?? '');
}

export function pasteAt(position: Position): void {
  navigator.clipboard.readText().then(
    (text) => paste(text, position),
    () => announce('The clipboard may not be read from a menu here. Paste with the keyboard.', { visible: true }),
  );
}

function selectionText(): string | undefined {
  const { selection } = useEditor.getState();
  return selection.length > 0 ? clipboardText(useJob.getState().document, selection) : undefined;
}

function spotInView(): Position {
  const { x, y, width, height } = surfaceBox();
  return spotAt({ x: x + width / 4, y: y + height / 2 });
}
