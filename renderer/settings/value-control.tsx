import { type ComponentProps, type ReactNode, useState } from 'react';
import type { Control } from '../../preload/contract/settings-screen.ts';
import { parsed } from '../ui/parsed.ts';

interface Props extends Pick<ComponentProps<'input'>, 'id' | 'disabled' | 'aria-describedby' | 'aria-label'> {
  control: Control;
  value: unknown;
  /** Undefined for an emptied box. */
  onChange: (value: unknown) => void;
}

const sorted = (value: unknown): string =>
  JSON.stringify(value instanceof Object ? Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)) : value);

/** A value in the words of its control. */
export function labelOf(control: Control, value: unknown): string {
  const choice = control.type === 'choice' && control.choices.find((each) => sorted(each.value) === sorted(value));
  return choice ? choice.label : JSON.stringify(value);
}

export function ValueControl({ control, value, onChange, ...rest }: Props): ReactNode {
  switch (control.type) {
    case 'boolean':
      return (
        <input {...rest} type="checkbox" checked={value === true} onChange={({ target }) => onChange(target.checked)} />
      );
    case 'choice': {
      const { choices } = control;
      const label = labelOf(control, value);
      const chosen = choices.findIndex((choice) => choice.label === label);
      return (
        <select
          {...rest}
          className="input"
          value={chosen}
          onChange={({ target }) => onChange(choices[Number(target.value)]?.value)}
        >
          {chosen < 0 && <option value={-1}>{label}</option>}
          {choices.map((choice, index) => (
            <option key={choice.label} value={index}>
              {choice.label}
            </option>
          ))}
        </select>
      );
    }
    case 'profile':
      return <Profile {...rest} profile={value as Parameters<typeof Profile>[0]['profile']} onChange={onChange} />;
    case 'text':
      return <TextBox {...rest} text={value as string} onDone={(text) => onChange(text || undefined)} />;
    default:
      return (
        <TextBox
          {...rest}
          className={control.type === 'number' ? 'number' : ''}
          text={JSON.stringify(value) ?? ''}
          onDone={(text) => onChange(text ? parsed(text) : undefined)}
        />
      );
  }
}

interface TextProps extends ComponentProps<'input'> {
  text: string;
  onDone: (text: string) => void;
}

/** Takes what was typed on Enter or on leaving, and drops it on Escape or when `text` changes. */
function TextBox({ text, onDone, className = '', ...rest }: TextProps): ReactNode {
  const [draft, setDraft] = useState<{ over: string; typed: string }>();
  if (draft && draft.over !== text) setDraft(undefined);
  const done = (): void => {
    if (draft && draft.typed.trim() !== text) onDone(draft.typed.trim());
    if (!draft?.typed.trim()) setDraft(undefined);
  };
  return (
    <input
      {...rest}
      className={`input mono ${className}`}
      value={draft?.typed ?? text}
      onChange={({ target }) => setDraft({ over: text, typed: target.value })}
      onBlur={done}
      onKeyDown={({ key, nativeEvent }) => {
        if (nativeEvent.isComposing) return;
        if (key === 'Enter') done();
        if (key === 'Escape') setDraft(undefined);
      }}
    />
  );
}

interface ProfileProps extends Omit<Props, 'control' | 'value'> {
  profile: { path: string; args?: string[] } | null;
}

function Profile({ profile, onChange, ...rest }: ProfileProps): ReactNode {
  const args = profile?.args ?? [];
  const setArguments = (text: string): void =>
    onChange({ ...profile, args: text.startsWith('[') ? parsed(text) : text.split(/\s+/).filter(Boolean) });
  return (
    <div className="stack profile">
      <TextBox
        {...rest}
        placeholder="Your login shell"
        text={profile?.path ?? ''}
        onDone={(path) => onChange(path ? { ...profile, path } : undefined)}
      />
      {profile && (
        <TextBox
          aria-label="Shell arguments"
          placeholder="Arguments"
          title="Separated by spaces, or as a JSON list"
          text={args.every((each) => /^[^\s[]+$/.test(each)) ? args.join(' ') : JSON.stringify(args)}
          onDone={setArguments}
        />
      )}
    </div>
  );
}
