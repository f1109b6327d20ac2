import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { Icon } from '../controls/icon';
import { TextInput } from '../controls/inputs';
import './picker.css';
import { search, type Searchable } from './search';
import { useEditor, useStore, type Store } from './store';

export interface Choice extends Searchable {
  /** A codicon's name. */
  icon?: string;
  /** Dimmed text at the end of the row, such as a key. */
  detail?: string;
  run(): void;
}

export interface Picking {
  label: string;
  choices: readonly Choice[];
  /** In the window. Without it the picker opens at the top, as VS Code's own does. */
  at?: { x: number; y: number };
}

const MOST_SHOWN = 200;

export function pick(store: Store, picking: Picking): void {
  store.set({ picking, pickCount: store.state.pickCount + 1 });
}

export function Picker(): ReactElement | undefined {
  const picking = useEditor((state) => state.picking);
  const count = useEditor((state) => state.pickCount);
  return picking && <OpenPicker key={count} {...picking} />;
}

function OpenPicker({ label, choices, at }: Picking): ReactElement {
  const store = useStore();
  const [opener] = useState(document.activeElement);
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const found = useMemo(() => search(choices, query).slice(0, MOST_SHOWN), [choices, query]);

  useEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active, found]);

  const dismiss = (): void => store.set({ picking: undefined });
  const choose = (choice: Choice | undefined): void => {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    dismiss();
    choice?.run();
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const delta = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (delta !== undefined) setActive((active + delta) % Math.max(1, found.length));
    else if (event.key === 'Escape' || event.key === 'Tab') choose(undefined);
    else if (event.key !== 'Enter') return;
    else if (found[active]) choose(found[active]);
    event.preventDefault();
    event.stopPropagation();
  };

  const place = at && {
    left: `clamp(8px, ${at.x}px, 100vw - 328px)`,
    top: `clamp(8px, ${at.y}px, 100vh - 370px)`,
  };
  return (
    <div
      className={at ? 'picker picker-at-point' : 'picker'}
      role="dialog"
      aria-label={label}
      style={place}
      onMouseDown={(event) => !(event.target instanceof HTMLInputElement) && event.preventDefault()}
    >
      <TextInput
        autoFocus
        role="combobox"
        aria-label={label}
        aria-expanded={found.length > 0}
        aria-controls="picker-choices"
        aria-activedescendant={found[active] && `picker-choice-${active}`}
        placeholder={label}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
        onBlur={dismiss}
      />
      <div ref={list} id="picker-choices" role="listbox" aria-label={label} hidden={found.length === 0}>
        {found.map((choice, index) => (
          <div
            key={index}
            id={`picker-choice-${index}`}
            role="option"
            aria-selected={index === active}
            title={choice.help}
            onClick={() => choose(choice)}
          >
            <Icon name={choice.icon ?? 'blank'} />
            <span className="picker-title">{choice.title}</span>
            <span className="picker-detail">{choice.detail}</span>
          </div>
        ))}
      </div>
      <p className="picker-help" role="status">
        {found.length === 0 ? 'Nothing matches.' : found[active]?.help}
      </p>
    </div>
  );
}
