import './terminals.css';
import type { ReactNode } from 'react';
import { visible } from '../../preload/contract/text.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useChat } from '../state/chat.ts';
import { runCommand } from '../state/commands.ts';
import { showTerminal, useUi } from '../state/ui.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { shownTerminal } from './choice.ts';
import { TerminalView } from './terminal-view.tsx';

export function TerminalsPanel({ docked = false }: { docked?: boolean }): ReactNode {
  const terminals = useApp((app) => app.terminals);
  const chatId = useChat((chat) => chat.id);
  const wanted = useUi((ui) => ui.terminal);
  const shown = shownTerminal(terminals, { chosen: wanted?.id, chatId, docked });
  return (
    <div className={`terminals ${docked ? 'docked' : ''}`}>
      <div className="terminal-list">
        <div className="bar">
          <h2 className="grow">Terminals</h2>
          <IconButton icon="add" label="New terminal" onClick={() => runCommand('new-terminal')} />
        </div>
        <ul className="plain" aria-label="Open terminals">
          {terminals.map(({ id, title, state, chatId: owner, contained }) => (
            <li key={id} className="item">
              <button
                type="button"
                aria-current={id === shown?.id}
                title={owner ? `A chat’s terminal${contained ? ', in the sandbox' : ''}` : 'Your terminal'}
                onClick={() => showTerminal({ id, focus: true })}
              >
                <Icon name={owner ? 'comment-discussion' : 'terminal'} className={owner ? 'of-chat' : 'muted'} />
                <span className="grow clip">{visible(title.slice(0, 200))}</span>
                {contained && <Icon name="lock" className="muted" />}
                {(owner || state !== 'idle') && <small className={state === 'running' ? 'good' : ''}>{state}</small>}
              </button>
              <IconButton icon="trash" label="Kill terminal" onClick={() => act('terminal.kill', { id })} />
            </li>
          ))}
        </ul>
      </div>
      <div className="terminal-stage">
        {shown && !shown.integrated && (
          <small className="banner">
            This shell has no integration: the end of a command is guessed, and exit codes are unknown.
          </small>
        )}
        {shown ? (
          <TerminalView key={shown.id} id={shown.id} wanted={wanted?.id === shown.id ? wanted : undefined} />
        ) : (
          <div className="stack empty">
            <p className="muted">
              {terminals.length === 0 && 'No terminal is open. '}A chat gets a terminal with its first command.
            </p>
            <button type="button" className="button" onClick={() => runCommand('new-terminal')}>
              Open a terminal
            </button>
          </div>
        )}
      </div>
    </div>
  );
}
