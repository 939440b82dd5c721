import codicons from '@vscode/codicons/src/template/mapping.json';
import { type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { SetForm } from '../../preload/contract/tool-sets.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { NameBox, type Suggestion } from './name-box.tsx';

const ICONS = Object.values(codicons).flat().toSorted();
const LAST_NAME = /([^\s,][^,\n]{0,200})$/;

const namesIn = (text: string): string[] => text.split(/[,\n]/).flatMap((name) => name.trim() || []);

interface Props {
  sets: SetForm[];
  names: Suggestion[];
  onChange: (sets: SetForm[]) => void;
}

export function SetsForm({ sets, names, onChange }: Props): ReactNode {
  const icons = useId();
  const form = useRef<HTMLDivElement>(null);
  const changeAndFocus = (next: SetForm[], selector: string): void => {
    flushSync(() => onChange(next));
    form.current?.querySelector<HTMLElement>(selector)?.focus();
  };
  const blank = { name: '', description: '', icon: '', tools: [] };
  return (
    <div ref={form} className="stack">
      {sets.map((set, index) => (
        <SetFields
          key={index}
          {...{ set, names, icons }}
          onChange={(changed) => onChange(sets.with(index, { ...set, ...changed }))}
          onRemove={() => changeAndFocus(sets.toSpliced(index, 1), '.add')}
        />
      ))}
      <div>
        <button
          type="button"
          className="quiet add"
          onClick={() => changeAndFocus([...sets, blank], 'fieldset:last-of-type input')}
        >
          <Icon name="add" /> Add a set
        </button>
      </div>
      <datalist id={icons}>
        {ICONS.map((icon) => (
          <option key={icon}>{icon}</option>
        ))}
      </datalist>
    </div>
  );
}

interface FieldsProps {
  set: SetForm;
  names: Suggestion[];
  /** The id of the list of icons. */
  icons: string;
  onChange: (changed: Partial<SetForm>) => void;
  onRemove: () => void;
}

function SetFields({ set, names, icons, onChange, onRemove }: FieldsProps): ReactNode {
  const id = useId();
  const [typed, setTyped] = useState('');
  const tools = namesIn(typed).join() === set.tools.join() ? typed : set.tools.map((name) => `${name}, `).join('');
  const field = (key: 'name' | 'description' | 'icon', label: ReactNode, list?: string): ReactNode => (
    <label className="field grow">
      <span>{label}</span>
      <input
        className="input"
        list={list}
        value={set[key]}
        onChange={({ target }) => onChange({ [key]: target.value })}
      />
    </label>
  );
  const preview = ICONS.includes(set.icon) ? <Icon name={set.icon} /> : set.icon && '(no codicon has this name)';
  const listed = new Set([set.name, ...set.tools.slice(0, -1)]);
  return (
    <fieldset className="stack" aria-label={`Set ${set.name}`}>
      <div className="line fields">
        {field('name', 'Name')}
        {field('icon', <>Icon {preview}</>, icons)}
        <IconButton icon="trash" label="Remove this set" onClick={onRemove} />
      </div>
      {field('description', 'Description')}
      <div className="field">
        <span id={id}>Tools</span>
        <NameBox
          aria-labelledby={id}
          placeholder="Tools, sets and servers, such as: search, problems"
          value={tools}
          names={names.filter(({ label }) => !listed.has(label))}
          trigger={LAST_NAME}
          ending=", "
          onText={(text) => {
            setTyped(text);
            onChange({ tools: namesIn(text) });
          }}
        />
      </div>
    </fieldset>
  );
}
