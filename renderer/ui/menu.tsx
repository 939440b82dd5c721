import { Menu } from '@base-ui/react/menu';
import type { ReactElement, ReactNode } from 'react';
import { Icon } from './icon.tsx';

export function Dropdown({ trigger, children }: { trigger: ReactElement; children: ReactNode }): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger render={trigger} />
      <Menu.Portal>
        <Menu.Positioner className="positioner" align="start" sideOffset={4}>
          <Menu.Popup className="popup menu">{children}</Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}

interface Choice<Value> {
  value: Value;
  label: string;
  detail?: string;
  disabled?: boolean;
}

interface PickerProps<Value> {
  label: string;
  icon?: ReactNode;
  value: Value;
  choices: Choice<Value>[];
  onChange: (value: Value) => void;
  /** Further items, below the choices. */
  children?: ReactNode;
}

export function Picker<Value extends string>({
  label,
  icon,
  value,
  choices,
  onChange,
  children,
}: PickerProps<Value>): ReactNode {
  const shown = choices.find((choice) => choice.value === value)?.label ?? (value || 'None');
  const trigger = (
    <button type="button" className="quiet" aria-label={`${label}: ${shown}`} data-value={value}>
      {icon}
      <span className="clip">{shown}</span>
      <Icon name="chevron-down" />
    </button>
  );
  return (
    <Dropdown trigger={trigger}>
      <Menu.RadioGroup value={value} onValueChange={onChange}>
        {choices.map((choice) => (
          <Menu.RadioItem
            key={choice.value}
            value={choice.value}
            label={choice.label}
            disabled={choice.disabled}
            closeOnClick
          >
            <Icon name="check" />
            <span>
              {choice.label} {choice.detail && <small>{choice.detail}</small>}
            </span>
          </Menu.RadioItem>
        ))}
      </Menu.RadioGroup>
      {children}
    </Dropdown>
  );
}
