import '../ui/notice.css';
import './extensions.css';
import { type ReactNode, useRef, useState } from 'react';
import type { Installation } from '../../preload/contract/extensions.ts';
import { visible } from '../../preload/contract/text.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { Form } from '../ui/form.tsx';
import { Spinner } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { Contributions } from './contributions.tsx';
import { ExtensionRow } from './extension-row.tsx';

export function ExtensionsPage(): ReactNode {
  const list = useApp(({ extensions }) => extensions.list);
  return (
    <section className="stack">
      <h2>Extensions</h2>
      <p className="muted">
        Extensions written for VS Code add tools and chat participants, as long as they need no editor.
      </p>
      <Install />
      <ul className="plain listing" aria-label="Extensions">
        {list.map((extension) => (
          <ExtensionRow key={extension.key} extension={extension} />
        ))}
      </ul>
    </section>
  );
}

function Install(): ReactNode {
  const [path, setPath] = useState('');
  const [found, setFound] = useState<Installation>();
  const { busy, problem, attempt } = useAttempt();
  const field = useRef<HTMLInputElement>(null);
  const step = (job: () => Promise<Installation | undefined>): void => {
    if (busy) return;
    // The button that was pressed may be about to go.
    field.current?.focus();
    setFound(undefined);
    attempt(async () => setFound(await job()));
  };
  const choose = (kind: 'vsix' | 'folder'): void =>
    step(async () => {
      const chosen = await request('extensions.choose', kind);
      if (!chosen) return undefined;
      setPath(chosen);
      return request('extensions.preview', chosen);
    });
  const finish = (token: string | null): void =>
    step(async () => {
      await request('extensions.install', token);
      setPath('');
      return undefined;
    });
  return (
    <>
      <Form className="line wrap" onSubmit={() => path.trim() && step(() => request('extensions.preview', path))}>
        <input
          ref={field}
          className="input grow extension-path"
          aria-label="Path of a .vsix or a folder"
          placeholder="Path of a .vsix or a folder"
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
        {busy && <Spinner />}
        {path.trim() && !found && (
          <button type="submit" className="button primary">
            Review
          </button>
        )}
        <button type="button" className="button" onClick={() => choose('vsix')}>
          Install from .vsix…
        </button>
        <button type="button" className="button" onClick={() => choose('folder')}>
          Install from folder…
        </button>
      </Form>
      <Problem text={problem} />
      {found && (
        <fieldset className="notice asking stack extension-review" aria-label="Install extension">
          <h3>
            Install {visible(found.title)} {visible(found.version)}?
          </h3>
          {found.replaces !== undefined && (
            <p>
              It replaces version {visible(found.replaces)}, and gets its data and secrets. Its tools will ask again.
            </p>
          )}
          <p>
            <b>It runs with your rights.</b> Once you use it, it can read and change your files and use the network
            without asking. Belay does not check who published it.
          </p>
          <Contributions info={found} />
          <div className="line">
            <button type="button" className="button primary" onClick={() => finish(found.token)}>
              Install
            </button>
            <button type="button" className="button" onClick={() => finish(null)}>
              Cancel
            </button>
          </div>
        </fieldset>
      )}
    </>
  );
}
