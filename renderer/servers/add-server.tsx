import { type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { ServerDraft } from '../../preload/contract/mcp.ts';
import { shortPath, useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { Exact } from '../ui/exact.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { KeychainNote } from './server-needs.tsx';
import { ValuesForm } from './values-form.tsx';

export const EMPTY_DRAFT: ServerDraft = { text: '', name: '', pairs: '', inWorkspace: false };

/** Null while the form is closed. Kept outside it, since it unmounts when another tab is shown. */
export const useDraft = create<{ draft: ServerDraft | null }>(() => ({ draft: null }));

const setDraft = (draft: ServerDraft): void => useDraft.setState({ draft });

export function AddServer({ draft: kept, onClose }: { draft: ServerDraft; onClose: () => void }): ReactNode {
  const hasFolder = useApp(({ workspace }) => workspace !== null);
  const draft = hasFolder || !kept.inWorkspace ? kept : { ...kept, inWorkspace: false };
  const first = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // Someone who moves along the tabs with the arrow keys keeps their place.
    if (!document.activeElement?.matches('[role=tab]')) first.current?.focus();
  }, []);
  const bind = (field: 'text' | 'name' | 'pairs'): object => ({
    value: draft[field],
    onChange: ({ target }: { target: { value: string } }) => setDraft({ ...draft, [field]: target.value }),
  });
  return (
    <ValuesForm
      label="Add a server"
      fields={[]}
      action="Add"
      onSubmit={() => request('mcp.add', draft).then(onClose)}
      onCancel={onClose}
    >
      <label className="field">
        <span>Command, address or snippet</span>
        <textarea
          ref={first}
          className="input mono snippet"
          required
          placeholder="Paste what the server’s README gives: JSON, an install link, or a line such as claude mcp add …"
          {...bind('text')}
        />
      </label>
      <div className="line server-fields">
        <label className="field grow">
          <span>Name (optional)</span>
          <input className="input" {...bind('name')} />
        </label>
        <label className="field grow">
          <span>Use it in</span>
          <select
            className="input"
            value={draft.inWorkspace ? 'workspace' : 'user'}
            onChange={({ target }) => setDraft({ ...draft, inWorkspace: target.value === 'workspace' })}
          >
            <option value="user">Every folder</option>
            {hasFolder && <option value="workspace">This folder</option>}
          </select>
        </label>
      </div>
      <label className="field">
        <span>Variables or headers, one on each line (optional)</span>
        <textarea className="input mono" placeholder="NAME=value" {...bind('pairs')} />
      </label>
      {draft.text.trim() && <Preview draft={draft} />}
    </ValuesForm>
  );
}

function Preview({ draft }: { draft: ServerDraft }): ReactNode {
  const { value, error } = useAnswer('mcp.preview', draft);
  if (!value) return <output className="bad">{error}</output>;
  return (
    <section className="stack" aria-label="Preview">
      <small>This goes into {shortPath(value.file)}, and then starts:</small>
      <div className="box mono">
        <Exact text={value.json} />
      </div>
      {value.notes.map((note) => (
        <small key={note}>{note}</small>
      ))}
      {value.json.includes('${input:') && <KeychainNote />}
    </section>
  );
}
