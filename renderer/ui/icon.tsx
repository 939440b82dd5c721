import type { ComponentProps, ReactNode } from 'react';

/** `name` is a codicon's. */
export function Icon({ name, className = '' }: { name: string; className?: string }): ReactNode {
  return <i aria-hidden className={`codicon codicon-${name} ${className}`} />;
}

export function Spinner(): ReactNode {
  return <Icon name="loading" className="codicon-modifier-spin muted" />;
}

export function WaitingMark(): ReactNode {
  return <Icon name="circle-filled" className="amber" />;
}

export function Chevron({ open }: { open: boolean }): ReactNode {
  return <Icon name={open ? 'chevron-down' : 'chevron-right'} />;
}

export function IconButton({
  icon,
  label,
  ...rest
}: { icon: string; label: string } & ComponentProps<'button'>): ReactNode {
  return (
    <button type="button" className="quiet icon" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
