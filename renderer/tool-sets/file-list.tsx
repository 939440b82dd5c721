import { type ReactNode, useState } from 'react';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ToolSetDraft } from '../../preload/contract/tool-sets.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';

interface Props {
  /** The keyboard starts at the name of a new file, and not at the first file. */
  create?: boolean;
  onOpen: (draft: ToolSetDraft, unsaved: boolean) => void;
}

const focus = (element: HTMLElement | null): void => element?.focus();

export function FileList({ create, onOpen }: Props): ReactNode {
  const hasWorkspace = useApp(({ workspace }) => Boolean(workspace));
  const { value: files, error } = useAnswer('toolSets.files', undefined);
  const [name, setName] = useState('');
  const [inWorkspace, setInWorkspace] = useState(false);
  const [failure, setFailure] = useState<string>();
  const open = (opening: Promise<ToolSetDraft>, unsaved: boolean): void =>
    void opening.then(
      (draft) => onOpen(draft, unsaved),
      (reason: unknown) => setFailure(messageOf(reason)),
    );
  return (
    <>
      <p className="muted">A tool set gives several tools one name, for the picker, for # and for prompt files.</p>
      <ul className="plain" aria-label="Tool set files">
        {files?.map((file, index) => (
          <li key={file.path} className="item">
            <button
              ref={index === 0 && !create ? focus : undefined}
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
      <form
        className="line fields"
        onSubmit={(event) => {
          event.preventDefault();
          open(request('toolSets.new', { name, inWorkspace }), true);
        }}
      >
        <label className="field grow">
          <span>Name of a new file</span>
          <input ref={focus} className="input" value={name} onChange={({ target }) => setName(target.value)} />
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
      </form>
      <Problem text={failure ?? error} />
    </>
  );
}
