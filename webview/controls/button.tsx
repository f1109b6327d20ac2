import type { ComponentProps, ReactElement } from 'react';
import './controls.css';
import { Icon } from './icon';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'secondary' | 'link';
  icon?: string;
}

export function Button({ look = 'secondary', icon, className = '', children, ...rest }: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button button-${look} ${className}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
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
