import type { ButtonHTMLAttributes, ReactElement } from 'react';

/** A codicon, hidden from screen readers. */
export function Icon({ name, className = '' }: { name: string; className?: string }): ReactElement {
  return <span className={`codicon codicon-${name} ${className}`} aria-hidden />;
}

interface IconButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: string;
  label: string;
}

export function IconButton({ icon, label, className = '', ...rest }: IconButtonProps): ReactElement {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
