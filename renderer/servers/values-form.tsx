import { type ReactNode, useState } from 'react';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ServerInput } from '../../preload/contract/mcp.ts';
import { Spinner } from '../ui/icon.tsx';

type Field = Pick<ServerInput, 'id'> & Partial<ServerInput> & { required?: boolean; placeholder?: string };

interface Props {
  label: string;
  fields: Field[];
  /** The label of the button that submits. */
  action: string;
  onSubmit: (values: Record<string, string>) => Promise<unknown>;
  onCancel?: () => void;
  children?: ReactNode;
}

/** Asks for a few texts, and shows why they were not taken. */
export function ValuesForm({ label, fields, action, onSubmit, onCancel, children }: Props): ReactNode {
  const [state, setState] = useState<{ busy?: true; error?: string }>({});
  const submit = (form: HTMLFormElement): void => {
    if (state.busy) return;
    const data = new FormData(form);
    setState({ busy: true });
    onSubmit(Object.fromEntries(fields.map(({ id }, index) => [id, data.get(`field${index}`) as string]))).then(
      () => setState({}),
      (error: unknown) => setState({ error: messageOf(error) }),
    );
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The key comes from its fields.
    <form
      onKeyDown={({ key, nativeEvent }) => key === 'Escape' && !nativeEvent.isComposing && onCancel?.()}
      className="stack"
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {fields.map(({ id, description, password, options, required, placeholder, default: initial }, index) => {
        const shared = { className: 'input', name: `field${index}`, defaultValue: initial, required };
        return (
          <label key={id} className="field">
            <span>{description ? `${id}: ${description}` : id}</span>
            {options ? (
              <select {...shared}>
                {options.map(({ label, value }) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            ) : (
              <input {...shared} type={password ? 'password' : 'text'} placeholder={placeholder} />
            )}
          </label>
        );
      })}
      {children}
      {state.error && (
        <p role="alert" className="bad">
          {state.error}
        </p>
      )}
      <div className="line">
        <button type="submit" className="button primary" aria-disabled={state.busy}>
          {action}
        </button>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        {state.busy && <Spinner />}
      </div>
    </form>
  );
}
