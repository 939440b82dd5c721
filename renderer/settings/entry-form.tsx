import { type ReactNode, useState } from 'react';
import type { ShownSetting, ShownValue, WritableSource } from '../../preload/contract/settings-screen.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { takeFocus } from '../ui/focus.ts';
import { Form } from '../ui/form.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { ValueControl } from './value-control.tsx';

interface Props {
  setting: ShownSetting;
  /** What is being edited. A default is not changed, but overridden by a new entry. */
  shown?: ShownValue;
  onClose: () => void;
}

const keyBoxes: Partial<Record<ShownSetting['group'], [label: string, example: string]>> = {
  commands: ['Command or /regex/', 'npm test'],
  urls: ['URL pattern', 'https://*.example.com/docs'],
  files: ['Glob', 'db/migrations/**'],
  instructions: ['Folder', 'docs/prompts'],
};

export function EntryForm({ setting, shown, onClose }: Props): ReactNode {
  const { control, group } = setting;
  const [entry, setEntry] = useState(shown?.entry ?? '');
  const [value, setValue] = useState(shown || control.type !== 'choice' ? shown?.value : control.choices[0]?.value);
  const [source, setSource] = useState<WritableSource>(shown?.source === 'workspace' ? 'workspace' : 'user');
  const { problem, attempt } = useAttempt();
  const hasFolder = useApp((app) => app.workspace !== null);
  const replaces = shown?.source === source ? shown.entry : undefined;
  const [label, example] = keyBoxes[group] ?? ['Name', ''];

  const save = async (): Promise<void> => {
    if (value === undefined) throw new Error('It needs a value.');
    const name = entry === replaces ? entry : entry.trim();
    await request('settings.change', { key: shown?.key ?? setting.key, entry: name, value, source, replaces });
    onClose();
  };
  return (
    <Form
      className="entry-form"
      aria-label={shown ? 'Edit entry' : 'New entry'}
      onSubmit={() => attempt(save)}
      onCancel={onClose}
    >
      <label className="field wide">
        <span>{label}</span>
        <input
          ref={takeFocus}
          className="input mono"
          placeholder={example}
          value={entry}
          onChange={({ target }) => setEntry(target.value)}
        />
      </label>
      <div className={control.type === 'choice' ? 'field' : 'field wide'}>
        <span aria-hidden>Value</span>
        <ValueControl aria-label="Value" control={control} value={value} onChange={setValue} />
      </div>
      {replaces === undefined && setting.inWorkspace && hasFolder && (
        <label className="field">
          <span>Save in</span>
          <select className="input" value={source} onChange={({ target }) => setSource(target.value as WritableSource)}>
            <option value="user">User</option>
            <option value="workspace">Workspace</option>
          </select>
        </label>
      )}
      <div className="line">
        <button type="submit" className="button primary">
          Save
        </button>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
      </div>
      {source === 'workspace' && <small>This writes .vscode/settings.json, which others may share.</small>}
      <Problem text={problem} />
    </Form>
  );
}
