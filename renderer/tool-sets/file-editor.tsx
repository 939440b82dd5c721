import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { ToolSetDraft } from '../../preload/contract/tool-sets.ts';
import { shortPath } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { holdsModifier, withModifier } from '../state/commands.ts';
import { focusFirstField } from '../ui/focus.ts';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { NameBox } from './name-box.tsx';
import { SetsForm } from './sets-form.tsx';

const MAX_PROBLEMS = 50;
/** An open string in a `tools` list. */
const IN_LIST = /(?=[^"\n]{0,200}$)(?<="tools"\s*:\s*\[(?:[^\]"]|"[^"\n]*"){0,20000}")([^"\n]*)$/;

interface Props {
  /** It is shown as a form if it has `sets`, and otherwise as text. */
  draft: ToolSetDraft;
  dirty: boolean;
  onChange: (draft: ToolSetDraft, unsaved: boolean) => void;
  /** Asks first if there are unsaved changes. */
  leave: (action: () => void) => void;
}

export function FileEditor({ draft, dirty, onChange, leave }: Props): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const latest = useRef(draft);
  useEffect(() => void (latest.current = draft));
  const { problem, attempt } = useAttempt();
  const [conflict, setConflict] = useState(false);
  const { value: checked, error } = useAnswer('toolSets.check', draft);
  const { value: catalog } = useAnswer('tools.catalog', { agent: 'agent', model: '' });
  const known = [...(catalog?.groups ?? []), ...(catalog?.tools ?? [])].map((it) => [it.reference, it.description]);
  const own = checked?.draft.sets?.map((set) => [set.name, set.description]) ?? [];
  const details = new Map([...known, ...own].map(([label = '', detail = '']) => [label, detail]));
  const names = [...details].map(([label, detail]) => ({ label, detail }));

  const showAs = async (form: boolean): Promise<void> => {
    const { draft: next } = await request('toolSets.check', draft);
    if (form && !next.sets) throw new Error('The form can be shown once the syntax error is mended.');
    if (latest.current === draft) flushSync(() => onChange(form ? next : { ...next, sets: undefined }, dirty));
  };
  const showLine = async (line: number): Promise<void> => {
    await showAs(false);
    const lines = box.current?.value.split('\n').slice(0, line) ?? [];
    const end = lines.join('\n').length;
    box.current?.setSelectionRange(end - (lines.at(-1)?.trimStart().length ?? 0), end);
    box.current?.focus();
  };
  const save = async (): Promise<void> => {
    const saved = await request('toolSets.save', draft);
    setConflict(!saved);
    if (!saved) return;
    // What was typed while it was being saved stays.
    if (latest.current !== draft) onChange({ ...latest.current, version: saved.version }, true);
    else onChange({ ...draft, version: saved.version }, false);
  };
  const reload = async (): Promise<void> => {
    onChange(await request('toolSets.open', draft.path), false);
    setConflict(false);
  };
  const saveOnKey = useEffectEvent((event: KeyboardEvent) => {
    if (holdsModifier(event) && event.key === 's' && !event.repeat && dirty) attempt(save);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => saveOnKey(event);
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);

  return (
    <>
      <div className="line">
        <small className="grow clip" title={draft.path}>
          {shortPath(draft.path)}
        </small>
        {[true, false].map((form) => (
          <div key={String(form)} className="item">
            <button type="button" aria-current={form === !!draft.sets} onClick={() => attempt(() => showAs(form))}>
              {form ? 'Form' : 'Text'}
            </button>
          </div>
        ))}
      </div>
      <div ref={focusFirstField}>
        {draft.sets ? (
          <SetsForm sets={draft.sets} names={names} onChange={(sets) => onChange({ ...draft, sets }, true)} />
        ) : (
          <NameBox
            boxRef={box}
            aria-label="Text of the file"
            data-whole-file
            value={draft.text}
            names={names}
            trigger={IN_LIST}
            ending='"'
            onText={(text) => onChange({ ...draft, text }, true)}
          />
        )}
      </div>
      <ul className="plain mistakes" aria-label="Mistakes" aria-live="polite">
        {checked?.problems.slice(0, MAX_PROBLEMS).map(({ file, line, message }, index) => (
          <li key={index}>
            {file === draft.path ? (
              <button type="button" className="link" onClick={() => attempt(() => showLine(line))}>
                Line {line}
              </button>
            ) : (
              `${shortPath(file)}, line ${line}`
            )}
            : {message}
          </li>
        ))}
      </ul>
      <Problem text={error ?? problem} />
      {conflict && (
        <div className="line">
          <Problem text="Not saved: the file has changed since you opened it. Copy what you need, then reload it." />
          <button type="button" className="button" onClick={() => leave(() => attempt(reload))}>
            Reload
          </button>
        </div>
      )}
      <div className="line">
        <output className="grow muted">{dirty ? 'Not saved yet' : 'Saved'}</output>
        <button type="button" className="button primary" aria-disabled={!dirty} onClick={() => dirty && attempt(save)}>
          Save <kbd aria-hidden>{withModifier('S')}</kbd>
        </button>
      </div>
    </>
  );
}
