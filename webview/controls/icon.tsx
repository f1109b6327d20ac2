import '@vscode/codicons/dist/codicon.css';
import type { ReactElement } from 'react';

/** A codicon, hidden from screen readers. */
export function Icon({ name, className = '' }: { name: string; className?: string }): ReactElement {
  return <span className={`codicon codicon-${name} ${className}`} aria-hidden />;
}
