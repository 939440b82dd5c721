import type { ReactNode } from 'react';
import type { ServerInput } from '../../preload/contract/mcp.ts';
import { Form } from '../ui/form.tsx';
import { Spinner } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAttempt } from '../ui/use-attempt.ts';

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
  const { busy, problem, attempt } = useAttempt();
  const submit = (data: FormData): void => {
    if (busy) return;
    attempt(() =>
      onSubmit(Object.fromEntries(fields.map(({ id }, index) => [id, data.get(`field${index}`) as string]))),
    );
  };
  return (
    <Form className="stack" aria-label={label} onSubmit={submit} onCancel={onCancel}>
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
      <Problem text={problem} />
      <div className="line">
        <button type="submit" className="button primary" aria-disabled={busy}>
          {action}
        </button>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        {busy && <Spinner />}
      </div>
    </Form>
  );
}
