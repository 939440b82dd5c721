import { type ReactNode, useId } from 'react';
import { Group } from '../settings/group.tsx';
import { About, Section } from '../settings/parts.tsx';
import { useFinder } from '../settings/search.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useAnswer } from '../ui/use-answer.ts';

const LABEL = 'Use the sandbox in this workspace';

export function SandboxPage(): ReactNode {
  const workspace = useApp((app) => app.workspace);
  return (
    <>
      <Section title="Sandbox" about="Commands run contained, and need no allow rule.">
        <Switch key={workspace} />
      </Section>
      <Group group="sandbox" title="Defaults, paths and hosts" />
    </>
  );
}

function Switch(): ReactNode {
  const { on, locked } = useApp((app) => app.settings.sandbox);
  const { value: obstacle } = useAnswer('sandbox.obstacle', undefined);
  const id = useId();
  if (!useFinder()(LABEL)) return null;
  const about = locked
    ? 'Set by your organisation’s policy.'
    : 'It holds for all its chats, except those at Allow all.';
  return (
    <ul className="plain listing">
      <li className="line setting" data-found>
        <div className="grow">
          <label htmlFor={id}>{LABEL}</label>
          <About text={obstacle ?? about} />
        </div>
        <input
          id={id}
          type="checkbox"
          checked={on}
          disabled={locked || (!on && Boolean(obstacle))}
          onChange={({ target }) => act('sandbox.choose', target.checked)}
        />
      </li>
    </ul>
  );
}
