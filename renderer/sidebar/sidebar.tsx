import './sidebar.css';
import { Menu } from '@base-ui/react/menu';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { MAX_QUERY_LENGTH } from '../../preload/contract/limits.ts';
import { folderName, shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { runCommand, withModifier } from '../state/commands.ts';
import { Icon, WaitingMark } from '../ui/icon.tsx';
import { Dropdown } from '../ui/menu.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { walkResults } from '../ui/walk-results.ts';
import { ChatList } from './chat-list.tsx';
import { ServerStatus } from './server-status.tsx';

const SearchResults = onDemand(
  async () => (await import('./search-results.tsx')).SearchResults,
  () => <div className="chat-list" />,
);

function moveInResults(event: KeyboardEvent): void {
  walkResults(event, event.currentTarget.querySelectorAll<HTMLElement>('[type=search], .search-results button'));
}

export function Sidebar(): ReactNode {
  const [query, setQuery] = useState('');
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the keys come from its controls
    <nav className="sidebar" aria-label="Chats" onKeyDown={moveInResults}>
      <div className="item">
        <WorkspaceSwitcher />
      </div>
      <div className="item">
        <button type="button" onClick={() => runCommand('new-chat')}>
          <Icon name="add" /> <span className="grow">New chat</span> <kbd aria-hidden>{withModifier('N')}</kbd>
        </button>
      </div>
      <div className="item">
        <label>
          <Icon name="search" className="muted" />
          <input
            type="search"
            aria-label="Search chats"
            placeholder="Search chats"
            maxLength={MAX_QUERY_LENGTH}
            value={query}
            onFocus={() => act('archive.prepare')}
            onChange={(event) => setQuery(event.target.value)}
          />
        </label>
      </div>
      {query.trim() ? <SearchResults query={query.trim()} /> : <ChatList />}
      <ServerStatus />
    </nav>
  );
}

function WorkspaceSwitcher(): ReactNode {
  const workspace = useApp((app) => app.workspace);
  const recent = useApp((app) => app.recentFolders);
  const waiting = useApp((app) => app.waitingFolders);
  const elsewhere = waiting.some((folder) => folder !== workspace);
  const mark = (folder: string | null): ReactNode =>
    waiting.includes(folder) && (
      <small className="line amber">
        <WaitingMark /> Waiting for you
      </small>
    );
  const name = workspace ? folderName(workspace) : 'No folder';
  const trigger = (
    <button
      type="button"
      aria-label={`Workspace: ${name}${elsewhere ? ' (a chat elsewhere is waiting for you)' : ''}`}
      title={workspace ?? undefined}
    >
      <Icon name="folder" /> <b className="grow clip">{name}</b> {elsewhere && <WaitingMark />}{' '}
      <Icon name="chevron-down" className="muted" />
    </button>
  );
  return (
    <Dropdown trigger={trigger}>
      <Menu.Item onClick={() => runCommand('open-folder')}>Open folder…</Menu.Item>
      {workspace && (
        <Menu.Item onClick={() => act('workspace.reopen', null)}>
          <span className="grow">Close folder</span> {mark(null)}
        </Menu.Item>
      )}
      {recent.some((folder) => folder !== workspace) && <Menu.Separator />}
      {recent
        .filter((folder) => folder !== workspace)
        .map((folder) => (
          <Menu.Item key={folder} onClick={() => act('workspace.reopen', folder)}>
            <span className="grow">
              {folderName(folder)} <small>{shortPath(folder)}</small>
            </span>
            {mark(folder)}
          </Menu.Item>
        ))}
    </Dropdown>
  );
}
