import { useState, type CSSProperties, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { PALETTE, SECTIONS } from '../../core/catalog/catalog';
import type { PaletteItem } from '../../core/metamodel/entry';
import { Icon } from '../controls/icon';
import { TextInput } from '../controls/inputs';
import { remember, remembered } from '../editor/bridge';
import { withKey } from '../editor/keys';
import { roveFocus } from '../editor/roving-focus';
import { search } from '../editor/search';
import { useEditor } from '../editor/store';
import { focusSurface } from '../editor/surface';
import { addNode } from './editing/graph-edits';
import { DragGhost, dragFromPalette } from './palette-drag';
import './palette.css';
import type { Placement } from '../job-state/placing';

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
      roveFocus(event, 'input, .palette-item', 'vertical');
    }
  };

  const row = (item: PaletteItem): ReactElement => (
    <button
      key={item.key}
      type="button"
      className={`palette-item tone-${item.section}`}
      title={item.help}
      aria-disabled={readOnly}
      tabIndex={item === (found ?? PALETTE)[0] ? 0 : -1}
      {...(!readOnly && dragFromPalette(item, add))}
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
          Object.entries(SECTIONS).map(([section, title], index, all) => (
            <PaletteSection key={section} title={title} above={index} below={all.length - 1 - index}>
              {PALETTE.filter((item) => item.section === section).map(row)}
            </PaletteSection>
          ))}
        <p role="status" className={found?.length === 0 ? 'empty-note' : 'sr-only'}>
          {found && (found[0] ? `Enter adds ${found[0].title}.` : 'No node matches.')}
        </p>
      </div>
      <DragGhost />
    </nav>
  );
}

interface SectionProps {
  title: string;
  /** The number of sections above it, and below it. */
  above: number;
  below: number;
  children: ReactNode;
}

/** Headings stack at the list's two ends, so that every section is in sight and one click away. */
function PaletteSection({ title, above, below, children }: SectionProps): ReactElement {
  return (
    <div role="group" aria-label={title} style={{ '--above': above, '--below': below } as CSSProperties}>
      <h2 onClick={({ currentTarget }) => currentTarget.nextElementSibling?.scrollIntoView({ block: 'start' })}>
        {title}
      </h2>
      {children}
    </div>
  );
}
