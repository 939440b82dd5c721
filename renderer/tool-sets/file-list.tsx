import { type ReactNode, useState } from 'react';
import type { ToolSetDraft } from '../../preload/contract/tool-sets.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { takeFocus } from '../ui/focus.ts';
import { Form } from '../ui/form.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

interface Props {
  /** The keyboard starts at the name of a new file, and not at the first file. */
  create?: boolean;
  onOpen: (draft: ToolSetDraft, unsaved: boolean) => void;
}

export function FileList({ create, onOpen }: Props): ReactNode {
  const hasWorkspace = useApp(({ workspace }) => Boolean(workspace));
  const { value: files, error } = useAnswer('toolSets.files', undefined);
  const [name, setName] = useState('');
  const [inWorkspace, setInWorkspace] = useState(false);
  const { problem, attempt } = useAttempt();
  const open = (opening: Promise<ToolSetDraft>, unsaved: boolean): void =>
    attempt(async () => onOpen(await opening, unsaved));
  return (
    <>
      <p className="muted">A tool set gives several tools one name, for the picker, for # and for prompt files.</p>
      <ul className="plain" aria-label="Tool set files">
        {files?.map((file, index) => (
          <li key={file.path} className="item">
            <button
              ref={index === 0 && !create ? takeFocus : undefined}
              type="button"
              title={file.path}
              onClick={() => open(request('toolSets.open', file.path), false)}
            >
              <span className="clip">{file.name}</span> <small className="grow clip">{file.sets.join(', ')}</small>{' '}
              <small>{file.inWorkspace ? 'Workspace' : 'Yours'}</small>
            </button>
          </li>
        ))}
      </ul>
      <Form className="line fields" onSubmit={() => open(request('toolSets.new', { name, inWorkspace }), true)}>
        <label className="field grow">
          <span>Name of a new file</span>
          <input ref={takeFocus} className="input" value={name} onChange={({ target }) => setName(target.value)} />
        </label>
        <label className="field">
          <span>Use it in</span>
          <select className="input" onChange={({ target }) => setInWorkspace(target.value === 'workspace')}>
            <option value="user">All workspaces</option>
            {hasWorkspace && <option value="workspace">This workspace</option>}
          </select>
        </label>
        <button type="submit" className="button primary">
          Create
        </button>
      </Form>
      <Problem text={problem ?? error} />
    </>
  );
}
