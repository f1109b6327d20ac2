import type { ComponentProps, KeyboardEvent, ReactElement } from 'react';
import './controls.css';
import { Icon } from './icon';

/** VS Code would undo the document's last edit in place of the typing, and select all only after the next letter. */
function keepEditingKeysLocal(event: KeyboardEvent): void {
  if ((event.ctrlKey || event.metaKey) && /^[zya]$/i.test(event.key)) event.stopPropagation();
}

/** For text that is not the document's, such as a search. */
export function TextInput({ className = '', onKeyDown, ...rest }: ComponentProps<'input'>): ReactElement {
  return (
    <input
      type="text"
      spellCheck={false}
      autoComplete="off"
      className={`text-input ${className}`}
      onKeyDown={(event) => {
        keepEditingKeysLocal(event);
        onKeyDown?.(event);
      }}
      {...rest}
    />
  );
}

export function Select({ className = '', ...rest }: ComponentProps<'select'>): ReactElement {
  return (
    <span className={`select ${className}`}>
      <select {...rest} />
      <Icon name="chevron-down" />
    </span>
  );
}

/** Its children are its label. */
export function Checkbox({ className = '', children, ...rest }: ComponentProps<'input'>): ReactElement {
  return (
    <label className={`checkbox ${className}`}>
      <input type="checkbox" {...rest} />
      <Icon name="check" />
      {children}
    </label>
  );
}
