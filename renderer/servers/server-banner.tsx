import { type ReactNode, useEffect, useState } from 'react';
import { counted, visible } from '../../preload/contract/text.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { showServers, useUi } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { whenIdle } from '../ui/when-idle.ts';
import { STATES, waitsForUser } from './status.ts';

const MAX_NAMED = 2;

/** Says which servers wait for the user. Mounted once for each workspace, it also has them read after the first frame. */
export function ServerBanner(): ReactNode {
  const waiting = useApp(({ servers }) => servers.list).filter(waitsForUser);
  const onPage = useUi(({ tab, settingsPage }) => tab === 'settings' && settingsPage === 'servers');
  const [putOff, setPutOff] = useState<string[]>([]);
  useEffect(() => whenIdle(() => act('mcp.watch')), []);

  const needs = waiting.map(({ key, state, review }) => key + state + review?.fingerprint);
  if (onPage || needs.every((need) => putOff.includes(need))) return null;
  return (
    <section className="banner" aria-label="Waiting servers">
      <Icon name="plug" className="amber" />
      <output className="grow">
        {waiting.length > MAX_NAMED
          ? `${counted(waiting.length, 'MCP server')} wait for you.`
          : waiting.map(({ name, state }) => `The MCP server ${visible(name)} ${STATES[state].label.toLowerCase()}. `)}
      </output>
      <button type="button" className="button" onClick={showServers}>
        Show servers
      </button>
      <button type="button" className="button" onClick={() => setPutOff([...putOff, ...needs])}>
        Not now
      </button>
    </section>
  );
}
