import '../servers/servers.css';
import { Menu } from '@base-ui/react/menu';
import { type ReactNode, useState } from 'react';
import type { RequestOf } from '../../preload/contract/bridge.ts';
import type { ExtensionView } from '../../preload/contract/extensions.ts';
import { visible } from '../../preload/contract/text.ts';
import { LogBox } from '../servers/log-box.tsx';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { Chevron, IconButton } from '../ui/icon.tsx';
import { Dropdown } from '../ui/menu.tsx';
import { Question } from '../ui/question.tsx';
import { usePolled } from '../ui/use-polled.ts';
import { Contributions } from './contributions.tsx';

const LOG_REFRESH_MS = 1000;

const STATES: Record<ExtensionView['state'], [label: string, tone: string]> = {
  idle: ['Starts when needed', 'muted'],
  running: ['Running', 'good'],
  failed: ['Failed', 'bad'],
  broken: ['Cannot be loaded', 'bad'],
  disabled: ['Disabled', 'muted'],
  forbidden: ['Turned off by chat.extensionTools.enabled', 'muted'],
};

export function ExtensionRow({ extension }: { extension: ExtensionView }): ReactNode {
  const { key, version, state, failure, mayUseModels } = extension;
  const [open, setOpen] = useState(false);
  const [removing, setRemoving] = useState(false);
  const commands = useApp(({ extensions }) => extensions.commands).filter((command) => command.key === key);
  const control = (action: RequestOf<'extensions.control'>['action']) => (): void =>
    act('extensions.control', { key, action });
  const [title, [label, tone]] = [visible(extension.title), STATES[state]];
  return (
    <li className="server stack" aria-label={title}>
      <div className="line">
        <button type="button" className="line grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Chevron open={open} />
          <b className="clip">{title}</b>
          <small>{visible(version)}</small>
        </button>
        <output className={tone}>{label}</output>
        {state !== 'broken' && state !== 'forbidden' && (
          <button type="button" className="button" onClick={control(state === 'disabled' ? 'enable' : 'disable')}>
            {state === 'disabled' ? 'Enable' : 'Disable'}
          </button>
        )}
        <Dropdown trigger={<IconButton icon="ellipsis" label={`Actions for ${title}`} />}>
          <Menu.Item onClick={control('reload')}>Reload</Menu.Item>
          {mayUseModels && <Menu.Item onClick={control('denyModels')}>Revoke its use of models</Menu.Item>}
          <Menu.Item onClick={() => setRemoving(true)}>Remove…</Menu.Item>
        </Dropdown>
      </div>
      {failure && <p className="message bad">{failure}</p>}
      {open && state !== 'broken' && (
        <>
          <Contributions info={{ ...extension, commands: [] }} />
          {commands.length > 0 && (
            <div className="line wrap">
              {commands.map(({ id, title: name }) => (
                <button
                  key={id}
                  type="button"
                  className="button"
                  onClick={() => act('extensions.run', { key, command: id })}
                >
                  {visible(name)}
                </button>
              ))}
            </div>
          )}
          <Log extensionKey={key} title={title} />
        </>
      )}
      {removing && (
        <Question
          title={`Remove ${title}?`}
          action="Remove"
          onYes={control('remove')}
          onClose={() => setRemoving(false)}
        >
          Its files, data, secrets and approvals are deleted.
        </Question>
      )}
    </li>
  );
}

function Log({ extensionKey: key, title }: { extensionKey: string; title: string }): ReactNode {
  const { value } = usePolled('extensions.log', { key }, { everyMs: LOG_REFRESH_MS });
  return <LogBox of={title} text={value} />;
}
