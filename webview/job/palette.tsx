import { useState, type CSSProperties, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { PALETTE, SECTIONS } from '../../core/catalog/catalog';
import type { PaletteItem } from '../../core/metamodel/entry';
import { Icon } from '../controls/icon';
import { TextInput } from '../controls/inputs';
import { withKey } from '../editor/keys';
import { roveFocus } from '../editor/roving-focus';
import { search } from '../editor/search';
import { useEditor, useStore, type Store } from '../editor/store';
import { focusSurface } from '../editor/surface';
import type { Placement } from '../job-state/placing';
import { useJob, type JobState } from '../job-state/store';
import { addNode } from './editing/graph-edits';
import { DragGhost, usePaletteDrag } from './palette-drag';
import './palette.css';

const SEARCHABLE = PALETTE.map((item) => ({ ...item, keywords: `${item.key} ${SECTIONS[item.section]}` }));

/** In a narrow editor the palette lies over the canvas, and closes once it has been used. */
const NARROW = '(width < 900px)';
const isNarrow = (): boolean => matchMedia(NARROW).matches;

export function followWidth(store: Store<JobState>): void {
  const openByDefault = (): void =>
    store.set({ paletteOpen: !isNarrow() && (store.host.remembered<boolean>('palette') ?? true) });
  matchMedia(NARROW).addEventListener('change', openByDefault);
  openByDefault();
}

export function togglePalette(store: Store<JobState>): void {
  const open = !store.state.paletteOpen;
  if (!isNarrow()) store.host.remember('palette', open);
  if (open) searchPalette(store);
  else store.set({ paletteOpen: false });
}

export function searchPalette(store: Store<JobState>): void {
  flushSync(() => store.set({ paletteOpen: true }));
  const input = document.querySelector<HTMLInputElement>('.palette input');
  input?.focus();
  input?.select();
}

function closeIfOverlaid(store: Store<JobState>): void {
  if (isNarrow()) store.set({ paletteOpen: false });
}

export function Palette(): ReactElement {
  const store = useStore<JobState>();
  const open = useJob((state) => state.paletteOpen);
  const readOnly = useEditor((state) => state.readOnly);
  const [query, setQuery] = useState('');
  const found = query.trim() === '' ? undefined : search(SEARCHABLE, query);

  const add = (item: PaletteItem, placement?: Placement): void => {
    addNode(store, item, placement);
    setQuery('');
    closeIfOverlaid(store);
  };

  const dragHandlers = usePaletteDrag(add);

  const onKeyDown = (event: KeyboardEvent): void => {
    const inSearch = event.target instanceof HTMLInputElement;
    if (event.key === 'Escape') {
      setQuery('');
      closeIfOverlaid(store);
      focusSurface(store);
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
      {...(!readOnly && dragHandlers(item))}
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
      onBlur={({ relatedTarget }) => relatedTarget?.closest('.surface, .inspector-pane') && closeIfOverlaid(store)}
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
