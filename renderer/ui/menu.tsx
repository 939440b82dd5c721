import { Menu } from '@base-ui/react/menu';
import type { ReactElement, ReactNode, RefObject } from 'react';
import type { Command } from '../../preload/contract/commands.ts';
import { useCommand } from '../palette/provided.ts';
import { Icon } from './icon.tsx';

interface DropdownProps {
  trigger: ReactElement;
  /** What takes the keyboard afterwards, if not the trigger. */
  finalFocus?: RefObject<HTMLElement | null>;
  children: ReactNode;
}

export function Dropdown({ trigger, finalFocus, children }: DropdownProps): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger render={trigger} />
      <Menu.Portal>
        <Menu.Positioner className="positioner" align="start" sideOffset={4}>
          <Menu.Popup className="popup menu" finalFocus={finalFocus}>
            {children}
          </Menu.Popup>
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

interface PickerProps<Value> extends Pick<DropdownProps, 'finalFocus'> {
  label: string;
  /** The command that lists the same choices in the palette. */
  command?: Command;
  icon?: ReactNode;
  value: Value;
  choices: Choice<Value>[];
  onChange: (value: Value) => void;
  /** Further items, below the choices. */
  children?: ReactNode;
}

export function Picker<Value extends string>({
  label,
  command,
  icon,
  value,
  choices,
  onChange,
  finalFocus,
  children,
}: PickerProps<Value>): ReactNode {
  useCommand(
    command,
    choices
      .filter((choice) => !choice.disabled)
      .map((choice) => ({ ...choice, isCurrent: choice.value === value, run: () => onChange(choice.value) })),
  );
  const shown = choices.find((choice) => choice.value === value)?.label ?? (value || 'None');
  const trigger = (
    <button type="button" className="quiet" aria-label={`${label}: ${shown}`} data-value={value}>
      {icon}
      <span className="clip">{shown}</span>
      <Icon name="chevron-down" />
    </button>
  );
  return (
    <Dropdown trigger={trigger} finalFocus={finalFocus}>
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
