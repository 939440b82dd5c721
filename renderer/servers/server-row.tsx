import { Menu } from '@base-ui/react/menu';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import type { RequestOf } from '../../preload/contract/bridge.ts';
import type { ServerView } from '../../preload/contract/mcp.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { shortPath, useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { Exact } from '../ui/exact.tsx';
import { FileLink } from '../ui/file-link.tsx';
import { Chevron, IconButton } from '../ui/icon.tsx';
import { Dropdown } from '../ui/menu.tsx';
import { Question } from '../ui/question.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { LogBox } from './log-box.tsx';
import { Acceptance, InputsForm, TokenForm } from './server-needs.tsx';
import { STATES, waitsForUser } from './status.ts';

type Action = RequestOf<'mcp.control'>['action'];

const NEXT_STEP: Partial<Record<ServerView['state'], [label: string, action: Action]>> = {
  stopped: ['Start', 'start'],
  starting: ['Stop', 'stop'],
  running: ['Stop', 'stop'],
  failed: ['Restart', 'restart'],
  disabled: ['Enable', 'enable'],
  'needs-sign-in': ['Sign in', 'signIn'],
};

const CANCEL_SIGN_IN: [label: string, action: Action] = ['Cancel', 'cancelSignIn'];

export function ServerRow({ server }: { server: ServerView }): ReactNode {
  const { key, name, state, place, review, toolCount, message, inBrowser } = server;
  const [open, setOpen] = useState(false);
  const [asking, setAsking] = useState<'inputs' | 'token' | 'remove'>();
  const heading = useRef<HTMLButtonElement>(null);
  const field = useRef<HTMLElement>(null);
  const focusField = useCallback((form: HTMLElement | null): void => {
    field.current = form?.querySelector('input, select') ?? null;
    field.current?.focus();
  }, []);
  /** The keyboard stays in the row when the part that had it goes. */
  const close = (): void => {
    setAsking(undefined);
    heading.current?.focus();
  };
  const control = (action: Action) => (): void => act('mcp.control', { key, action });
  const next = inBrowser ? CANCEL_SIGN_IN : NEXT_STEP[state];
  const mayRun = next && state !== 'disabled';
  return (
    <li className="server stack" aria-label={name} data-waiting={waitsForUser(server) || undefined}>
      <div className="line">
        <button ref={heading} type="button" className="line grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Chevron open={open} />
          <b className="clip">{visible(name)}</b>
          {toolCount !== undefined && <small>{counted(toolCount, 'tool')}</small>}
        </button>
        <output className={STATES[state].tone}>{inBrowser ? 'Waiting for the browser' : STATES[state].label}</output>
        {next && (
          <button
            type="button"
            className={`button ${next[1] === 'signIn' ? 'primary' : ''}`}
            onClick={control(next[1])}
          >
            {next[0]}
          </button>
        )}
        <Dropdown finalFocus={field} trigger={<IconButton icon="ellipsis" label={`Actions for ${name}`} />}>
          {state === 'running' && <Menu.Item onClick={control('restart')}>Restart</Menu.Item>}
          {mayRun && server.inputs.length > 0 && (
            <Menu.Item onClick={() => setAsking('inputs')}>Change inputs…</Menu.Item>
          )}
          {mayRun && server.remote && <Menu.Item onClick={() => setAsking('token')}>Use a token…</Menu.Item>}
          {server.signedIn && <Menu.Item onClick={control('signOut')}>Sign out</Menu.Item>}
          {state !== 'disabled' && <Menu.Item onClick={control('disable')}>Disable</Menu.Item>}
          <Menu.Item onClick={() => setAsking('remove')}>Remove…</Menu.Item>
        </Dropdown>
      </div>
      {message && !inBrowser && <p className={`message ${state === 'failed' ? 'bad' : 'muted'}`}>{message}</p>}
      {state === 'needs-sign-in' && !asking && (
        <p>
          <button type="button" className="link" onClick={() => setAsking('token')}>
            Use a token instead
          </button>
        </p>
      )}
      {(open || review || state === 'needs-input') && (
        <small>
          <FileLink place={place}>
            {shortPath(place.path)}, line {place.line}
          </FileLink>
        </small>
      )}
      {!review && (open || state === 'needs-input') && (
        <code>
          <Exact text={server.summary} />
        </code>
      )}
      {review && <Acceptance key={review.fingerprint} server={server} review={review} onAnswer={close} />}
      {state === 'needs-input' && <InputsForm server={server} onSaved={close} />}
      {asking === 'inputs' && (
        <div ref={focusField}>
          <InputsForm server={server} onSaved={close} onCancel={close} />
        </div>
      )}
      {asking === 'token' && (
        <div ref={focusField}>
          <TokenForm server={server} onSaved={close} onCancel={close} />
        </div>
      )}
      {open && <Details server={server} />}
      {asking === 'remove' && (
        <Question
          title={`Remove ${visible(name)}?`}
          action="Remove"
          finalFocus={heading}
          onYes={control('remove')}
          onClose={() => setAsking(undefined)}
        >
          Its entry is deleted from {shortPath(place.path)}, and its sign-in, inputs and approvals are forgotten.
        </Question>
      )}
    </li>
  );
}

function Details({ server: { key, name } }: { server: ServerView }): ReactNode {
  const revision = useApp(({ servers }) => servers.revision);
  const { value } = useAnswer('mcp.details', { key, revision });
  if (!value) return null;
  return (
    <>
      {value.tools.length > 0 && (
        <ul className="plain chips mono" aria-label={`Tools of ${name}`}>
          {value.tools.map((tool) => (
            <li key={tool}>{tool}</li>
          ))}
        </ul>
      )}
      <LogBox of={name} text={value.log} />
    </>
  );
}
