import { useState, type ReactElement, type ReactNode } from 'react';
import { Icon } from '../../controls/icon';

/** Open or closed as the user leaves it, but it opens when it gets a problem or is about to get the focus. */
export function useOpen(startsOpen: boolean, hasProblems: boolean, isWanted: boolean): [boolean, () => void] {
  const [open, setOpen] = useState(startsOpen || hasProblems);
  const [hadProblems, setHadProblems] = useState(hasProblems);
  if (hasProblems !== hadProblems) setHadProblems(hasProblems);
  if (!open && (isWanted || (hasProblems && !hadProblems))) setOpen(true);
  return [open, () => setOpen(!open)];
}

interface FoldProps {
  title: string;
  /** Shown after the title, unless it is 0. */
  count?: number;
  open: boolean;
  onToggle(): void;
  children: ReactNode;
}

export function Fold({ title, count = 0, open, onToggle, children }: FoldProps): ReactElement {
  return (
    <div className="fold">
      <button type="button" className="fold-title" aria-expanded={open} onClick={onToggle}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {title}
        {count > 0 && <span className="fold-count">{count}</span>}
      </button>
      {open && <div className="fold-body">{children}</div>}
    </div>
  );
}
