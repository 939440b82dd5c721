import type { ReactNode } from 'react';
import type { Parameter, ToolInput } from '../../preload/contract/permissions.ts';

interface Props {
  parameters: readonly Parameter[];
  input: ToolInput;
  onChange: (input: ToolInput) => void;
}

export function ParameterForm({ parameters, input, onChange }: Props): ReactNode {
  const set = (name: string, value: unknown): void =>
    onChange(Object.fromEntries(Object.entries({ ...input, [name]: value }).filter(([, kept]) => kept !== undefined)));
  return parameters.map(({ name, type, required }) => {
    const value = input[name];
    if (type === 'boolean') {
      return (
        <label key={name} className="line">
          <input type="checkbox" checked={value === true} onChange={(event) => set(name, event.target.checked)} />
          <small>{name}</small>
        </label>
      );
    }
    return (
      <label key={name} className="field">
        <span>{name}</span>
        {type === 'number' ? (
          <input
            className="input mono"
            type="number"
            defaultValue={typeof value === 'number' ? value : ''}
            onChange={({ target }) => set(name, target.value ? target.valueAsNumber : undefined)}
          />
        ) : (
          <textarea
            className="input mono"
            aria-label={name}
            value={typeof value === 'string' ? value : ''}
            onChange={({ target }) => set(name, target.value || required ? target.value : undefined)}
          />
        )}
      </label>
    );
  });
}
