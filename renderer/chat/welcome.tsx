import type { ReactNode } from 'react';
import { folderName, shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { setUpModels } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';

/** What a new chat shows. */
export function Welcome(): ReactNode {
  const workspace = useApp((app) => app.workspace);
  const recent = useApp((app) => app.recentFolders);
  const hasModel = useApp((app) => app.settings.models.length > 0);
  return (
    <div className="welcome stack">
      <h1>{workspace ? `What shall we do in ${folderName(workspace)}?` : 'No folder is open'}</h1>
      <p className="muted">
        {workspace
          ? 'The model can read, search and edit this folder. It asks before it runs code, opens a secret file or leaves the folder.'
          : 'Open one to let the model work on a project. You can chat without one; every file then asks.'}
      </p>
      <div className="line wrap">
        {!workspace && (
          <button type="button" className="button primary" onClick={() => act('workspace.choose')}>
            Open folder
          </button>
        )}
        {!hasModel && (
          <button type="button" className="button" onClick={setUpModels}>
            Set up models
          </button>
        )}
      </div>
      {!workspace && recent.length > 0 && (
        <ul className="plain" aria-label="Recent folders">
          {recent.map((folder) => (
            <li key={folder} className="item">
              <button type="button" onClick={() => act('workspace.reopen', folder)}>
                <Icon name="folder" /> {folderName(folder)} <small className="clip">{shortPath(folder)}</small>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
