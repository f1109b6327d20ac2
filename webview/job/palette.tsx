import { useState, type KeyboardEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { PALETTE, SECTIONS } from '../../core/catalog/catalog';
import type { PaletteItem } from '../../core/catalog/entry';
import { Icon } from '../controls/icon';
import { TextInput } from '../controls/inputs';
import { remember, remembered } from '../editor/bridge';
import { withKey } from '../editor/keys';
import { roveFocus } from '../editor/roving-focus';
import { search } from '../editor/search';
import { useEditor } from '../editor/store';
import { focusSurface } from '../editor/surface';
import { addNode } from './graph-edits';
import { DragGhost, dragFromPalette } from './palette-drag';
import './palette.css';
import type { Placement } from './placing';

const SEARCHABLE = PALETTE.map((item) => ({ ...item, keywords: `${item.key} ${SECTIONS[item.section]}` }));

/** In a narrow editor the palette lies over the canvas, and closes once it has been used. */
const narrow = matchMedia('(width < 900px)');
const openByDefault = (): boolean => !narrow.matches && (remembered<boolean>('palette') ?? true);

export const usePalette = create<{ open: boolean }>(() => ({ open: openByDefault() }));
narrow.addEventListener('change', () => usePalette.setState({ open: openByDefault() }));

export function togglePalette(): void {
  const open = !usePalette.getState().open;
  if (!narrow.matches) remember('palette', open);
  if (open) searchPalette();
  else usePalette.setState({ open });
}

export function searchPalette(): void {
  flushSync(() => usePalette.setState({ open: true }));
  const input = document.querySelector<HTMLInputElement>('.palette input');
  input?.focus();
  input?.select();
}

function closeIfOverlaid(): void {
  if (narrow.matches) usePalette.setState({ open: false });
}

export function Palette(): ReactElement {
  const open = usePalette((state) => state.open);
  const readOnly = useEditor((state) => state.readOnly);
  const [query, setQuery] = useState('');
  const found = query.trim() === '' ? undefined : search(SEARCHABLE, query);

  const add = (item: PaletteItem, placement?: Placement): void => {
    addNode(item, placement);
    setQuery('');
    closeIfOverlaid();
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const inSearch = event.target instanceof HTMLInputElement;
    if (event.key === 'Escape') {
      setQuery('');
      closeIfOverlaid();
      focusSurface();
    } else if (inSearch && event.key === 'Enter' && !event.nativeEvent.isComposing && found?.[0]) {
      event.preventDefault();
      add(found[0]);
    } else if (!inSearch || event.key === 'ArrowDown') {
      roveFocus(event, 'input, summary, .palette-item:enabled', 'vertical');
    }
  };

  const row = (item: PaletteItem, index: number): ReactElement => (
    <button
      key={item.key}
      type="button"
      className={`palette-item tone-${item.section}`}
      title={item.help}
      disabled={readOnly}
      tabIndex={found && index === 0 ? 0 : -1}
      {...dragFromPalette(item, add)}
    >
      <Icon name={item.icon} className="tone-icon" />
      <span>{item.title}</span>
    </button>
  );

  return (
    <nav
      className="palette"
      aria-label="Palette"
      hidden={!open}
      onKeyDown={onKeyDown}
      onBlur={({ relatedTarget }) => relatedTarget?.closest('.surface, .inspector-pane') && closeIfOverlaid()}
    >
      <TextInput
        aria-label="Search the palette"
        placeholder={withKey('Search nodes', 'searchPalette')}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <div className={found ? 'palette-list palette-found' : 'palette-list'}>
        {found?.map(row) ??
          Object.entries(SECTIONS).map(([section, title], index) => (
            <details key={section} open>
              <summary tabIndex={index === 0 ? 0 : -1}>
                <Icon name="chevron-right" />
                {title}
              </summary>
              {PALETTE.filter((item) => item.section === section).map(row)}
            </details>
          ))}
        <p role="status" className={found?.length === 0 ? 'empty-note' : 'sr-only'}>
          {found && (found[0] ? `Enter adds ${found[0].title}.` : 'No node matches.')}
        </p>
      </div>
      <DragGhost />
    </nav>
  );
}
