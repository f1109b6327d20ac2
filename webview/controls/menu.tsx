import { useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { Button, IconButton } from './button';
import { Icon } from './icon';

export interface MenuItem {
  title: string;
  /** A codicon's name. */
  icon?: string;
  /** Dimmed text after the title, such as a key. */
  detail?: string;
  /** Its tooltip. */
  help?: string;
  /** A line is drawn where this changes from one item to the next. */
  group?: string;
  run(): void;
}

interface MenuProps {
  label: string;
  items: readonly MenuItem[];
  /** It opens under this, or above it for lack of room. For a point, pass a rectangle of no size. */
  anchor: DOMRect;
  onClose(): void;
}

const MARGIN = 4;

/** It takes the focus while it is mounted, and gives it back. */
export function Menu({ label, items, anchor, onClose }: MenuProps): ReactElement {
  const menu = useRef<HTMLDivElement>(null);
  const [opener] = useState(document.activeElement);

  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    element.showPopover();
    const { width, height } = element.getBoundingClientRect();
    const top = anchor.bottom + height + MARGIN <= window.innerHeight ? anchor.bottom : anchor.top - height;
    element.style.top = `${Math.max(MARGIN, top)}px`;
    element.style.left = `${Math.max(MARGIN, Math.min(anchor.left, window.innerWidth - width - MARGIN))}px`;
    element.querySelector('button')?.focus();
  }, [anchor]);

  const close = (): void => {
    if (opener instanceof HTMLElement) opener.focus();
    onClose();
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation();
    if (event.key === 'Enter' || event.key === ' ') return;
    event.preventDefault();
    if (event.key === 'Escape' || event.key === 'Tab') return close();
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    const current = buttons.findIndex((button) => button === document.activeElement);
    const target = { ArrowDown: (current + 1) % buttons.length, ArrowUp: current - 1, Home: 0, End: -1 }[event.key];
    const startsWithKey = (button: HTMLElement): boolean =>
      button.innerText.toLowerCase().startsWith(event.key.toLowerCase());
    (target === undefined
      ? [...buttons.slice(current + 1), ...buttons].find(startsWithKey)
      : buttons.at(target)
    )?.focus();
  };

  return (
    <div
      ref={menu}
      popover="manual"
      role="menu"
      aria-label={label}
      className="menu"
      tabIndex={0}
      onKeyDown={onKeyDown}
      onBlur={(event) => !event.currentTarget.contains(event.relatedTarget) && onClose()}
    >
      {items.map((item, index) => (
        <button
          key={index}
          type="button"
          role="menuitem"
          tabIndex={-1}
          title={item.help}
          className={index > 0 && item.group !== items[index - 1]?.group ? 'menu-item menu-group-start' : 'menu-item'}
          onPointerMove={(event) => event.currentTarget.focus()}
          onClick={() => {
            close();
            item.run();
          }}
        >
          {items.some(({ icon }) => icon) && <Icon name={item.icon ?? 'blank'} />}
          <span className="menu-title">{item.title}</span>
          {item.detail && <span className="menu-detail">{item.detail}</span>}
        </button>
      ))}
    </div>
  );
}

interface MenuButtonProps {
  label: string;
  icon?: string;
  /** Shown beside the icon. Without it the button is the icon alone. */
  text?: string;
  items: readonly MenuItem[];
}

export function MenuButton({ label, icon = 'ellipsis', text, items }: MenuButtonProps): ReactElement {
  const [anchor, setAnchor] = useState<DOMRect>();
  const button = useRef<HTMLButtonElement>(null);
  const opener = {
    ref: button,
    icon,
    'aria-haspopup': 'menu',
    'aria-expanded': anchor !== undefined,
    // Taking the focus would close the menu, only for the click to open it again.
    onMouseDown: (event: { preventDefault(): void }) => anchor && event.preventDefault(),
    onClick: () => setAnchor(anchor ? undefined : button.current?.getBoundingClientRect()),
  } as const;
  return (
    <>
      {text === undefined ? (
        <IconButton label={label} {...opener} />
      ) : (
        <Button look="link" aria-label={label} {...opener}>
          {text}
        </Button>
      )}
      {anchor && <Menu label={label} items={items} anchor={anchor} onClose={() => setAnchor(undefined)} />}
    </>
  );
}
