/** The page's keys are VS Code commands: the webview hands each keystroke that reaches its window to VS Code. */
import { COMMAND_PREFIX } from '../../core/protocol/canvas';
import { contributes } from '../../package.json';
import type { Store } from './store';

const IS_MAC = navigator.userAgent.includes('Macintosh');
const MAC_SYMBOLS: Record<string, string> = { cmd: '⌘', shift: '⇧', alt: '⌥', ctrl: '⌃', backspace: '⌫', enter: '↩' };

const keybindings: { command: string; key: string; mac?: string }[] = contributes.keybindings;
const DEFAULT_KEYS = new Map(
  keybindings.toReversed().map(({ command, key, mac }) => [command, (IS_MAC && mac) || key]),
);

/** A command's default key, as VS Code writes it on this system. */
export function keyLabel(command: string): string | undefined {
  const parts = DEFAULT_KEYS.get(COMMAND_PREFIX + command)?.split('+');
  const words = parts?.map((part) => (IS_MAC && MAC_SYMBOLS[part]) || part.charAt(0).toUpperCase() + part.slice(1));
  return words?.join(IS_MAC ? '' : '+');
}

export function withKey(label: string, command: string): string {
  const key = keyLabel(command);
  return key ? `${label} (${key})` : label;
}

export function isField(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest('input, textarea, select, [contenteditable="true"]') !== null;
}

function isPlainField(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** Whether a key or the clipboard there is meant for the selected nodes. */
export function actsOnCanvas(target: EventTarget | null): boolean {
  return target instanceof Element && !isField(target) && !target.closest('.inspector-pane, .bottom-panel, .palette');
}

export function guardKeys(store: Store): void {
  const note = (keyInField: boolean): void => {
    if (keyInField !== store.state.keyInField) store.set({ keyInField });
  };
  window.addEventListener('blur', () => note(false));
  document.addEventListener('keydown', (event) => {
    const { ctrlKey, metaKey, shiftKey, altKey, key, target } = event;
    note(isField(target));
    // AltGr, which types characters on many layouts, arrives as Ctrl+Alt on Windows.
    const types = !metaKey && (!ctrlKey || altKey) && (key.length === 1 || key === 'Delete' || key === 'Backspace');
    if (types && (isField(target) || (key !== '/' && !actsOnCanvas(target)))) return event.stopPropagation();
    // VS Code would select all again, and late, so that the next letter but one replaced the first.
    if (key === 'a' && (IS_MAC ? metaKey : ctrlKey) && isPlainField(target)) {
      event.preventDefault();
      event.stopPropagation();
      return target.select();
    }
    // In a browser these keys would also open its downloads, its bookmarks or its search.
    const chord = [ctrlKey && 'ctrl', metaKey && 'cmd', shiftKey && 'shift', key.toLowerCase()].filter(Boolean);
    if (!altKey && [...DEFAULT_KEYS.values()].includes(chord.join('+'))) event.preventDefault();
  });
}
