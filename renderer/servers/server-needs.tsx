import { Fragment, type ReactNode } from 'react';
import type { ServerReview, ServerView } from '../../preload/contract/mcp.ts';
import { act, request } from '../state/bridge.ts';
import { Exact } from '../ui/exact.tsx';
import { Icon } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { ValuesForm } from './values-form.tsx';

interface AcceptanceProps {
  server: ServerView;
  review: ServerReview;
  onAnswer: () => void;
}

export function Acceptance({ server: { key }, review, onAnswer }: AcceptanceProps): ReactNode {
  return (
    <div className="stack">
      <p>This server comes from the folder. Accept it only if you trust its authors. A change will ask again.</p>
      <dl className="box review">
        {review.rows.map(([label, text], index) => (
          <Fragment key={index}>
            <dt className="muted">{label}</dt>
            <dd className="mono">
              <Exact text={text} />
            </dd>
          </Fragment>
        ))}
      </dl>
      {review.warnings.map((warning) => (
        <p key={warning} className="line">
          <Icon name="warning" className="amber" /> <Exact text={warning} />
        </p>
      ))}
      <div className="line">
        <button
          type="button"
          className="button primary"
          onClick={() => {
            act('mcp.accept', { key, fingerprint: review.fingerprint });
            onAnswer();
          }}
        >
          Accept
        </button>
        <button
          type="button"
          className="button"
          onClick={() => {
            act('mcp.control', { key, action: 'disable' });
            onAnswer();
          }}
        >
          Keep it off
        </button>
      </div>
    </div>
  );
}

export function KeychainNote(): ReactNode {
  const { value: hasKeychain } = useAnswer('app.hasKeychain', undefined);
  if (hasKeychain === undefined) return null;
  return (
    <small>
      {hasKeychain
        ? 'Passwords and tokens are encrypted by the system’s keychain.'
        : 'This system has no keychain, so passwords and tokens are kept until Belay quits. To keep one longer, write ${env:NAME} in the file.'}
    </small>
  );
}

interface FormProps {
  server: ServerView;
  onSaved: () => void;
  onCancel?: () => void;
}

export function InputsForm({ server: { key, name, inputs }, onSaved, onCancel }: FormProps): ReactNode {
  // The window is never told a stored value, so an empty field keeps it.
  const fields = inputs.map((input) =>
    input.given ? { ...input, default: undefined, placeholder: 'Unchanged' } : { ...input, required: input.password },
  );
  const save = async (typed: Record<string, string>): Promise<void> => {
    const changed = inputs.filter(({ id, given }) => typed[id] || !given);
    await request('mcp.setInputs', {
      key,
      values: Object.fromEntries(changed.map(({ id }) => [id, typed[id]?.trim() ?? ''])),
    });
    onSaved();
  };
  return (
    <ValuesForm label={`Inputs of ${name}`} fields={fields} action="Save" onSubmit={save} onCancel={onCancel}>
      <KeychainNote />
    </ValuesForm>
  );
}

export function TokenForm({ server: { key, name }, onSaved, onCancel }: FormProps): ReactNode {
  return (
    <ValuesForm
      label={`Token of ${name}`}
      fields={[{ id: 'Token', description: 'sent as a bearer token', password: true, required: true }]}
      action="Save"
      onSubmit={({ Token: token = '' }) => request('mcp.useToken', { key, token }).then(onSaved)}
      onCancel={onCancel}
    >
      <KeychainNote />
    </ValuesForm>
  );
}
