import type { ReactNode } from 'react';
import type { Parameter } from '../../preload/contract/permissions.ts';
import { parsed } from '../ui/parsed.ts';

interface Props {
  parameter: Parameter;
  label: string;
  hintId?: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

const examples = new Map([
  ['email', 'name@example.com'],
  ['uri', 'https://example.com'],
  ['date', 'YYYY-MM-DD'],
  ['date-time', 'YYYY-MM-DDThh:mm:ssZ'],
]);

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The control for one value. */
export function Scalar({ parameter, label, hintId, value, onChange }: Props): ReactNode {
  const { required, format = '' } = parameter;
  const named = { 'aria-label': label, 'aria-describedby': hintId };
  const box = { ...named, 'aria-required': required, className: 'input mono' };
  const standard = parameter.default ?? examples.get(format);
  const placeholder = typeof standard === 'string' ? standard : JSON.stringify(standard);
  switch (parameter.type) {
    case 'boolean': {
      const checked = (value ?? parameter.default) === true;
      return <input {...named} type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />;
    }
    case 'choice': {
      const { choices } = parameter;
      const chosen = choices.findIndex((choice) => isSame(choice.value, value));
      return (
        <select {...box} value={chosen} onChange={({ target }) => onChange(choices[Number(target.value)]?.value)}>
          {(!required || chosen < 0) && <option value={-1}>Not set</option>}
          {choices.map((choice, index) => (
            <option key={index} value={index}>
              {choice.label}
            </option>
          ))}
        </select>
      );
    }
    case 'number':
      return (
        <input
          {...box}
          type="number"
          step="any"
          placeholder={placeholder}
          defaultValue={typeof value === 'number' ? value : ''}
          onChange={({ target }) => onChange(target.value ? target.valueAsNumber : undefined)}
        />
      );
    case 'string':
      return (
        <textarea
          {...box}
          placeholder={placeholder}
          value={typeof value === 'string' ? value : ''}
          onChange={({ target }) => onChange(target.value || required ? target.value : undefined)}
        />
      );
    default:
      return (
        <textarea
          {...box}
          placeholder={placeholder ?? 'Text or JSON'}
          defaultValue={JSON.stringify(value, null, 2)}
          // What is not JSON counts as text, so that the card never shows one thing and sends an earlier one.
          onChange={({ target }) => onChange(target.value ? parsed(target.value) : undefined)}
        />
      );
  }
}
