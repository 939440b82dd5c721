import type { ReactNode } from 'react';
import type { ServerView } from '../../preload/contract/mcp.ts';
import { counted } from '../../preload/contract/text.ts';
import { STATES, waitsForUser } from '../servers/status.ts';
import { useApp } from '../state/app.ts';
import { showServers } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';

/** The first of these that any server fits is shown. */
const SUMMARIES: [words: string, fits: (server: ServerView) => boolean][] = [
  ['waiting', waitsForUser],
  ['failed', ({ state }) => state === 'failed'],
  ['starting', ({ state }) => state === 'starting'],
  ['running', ({ state }) => state === 'running'],
  ['ready', ({ state }) => state === 'stopped'],
  ['off', () => true],
];

export function ServerStatus(): ReactNode {
  const list = useApp(({ servers }) => servers.list);
  const [words, fits] = SUMMARIES.find(([, test]) => list.some(test)) ?? [];
  const found = fits ? list.filter(fits) : [];
  return (
    <div className="item server-status">
      <button type="button" onClick={showServers}>
        <Icon name="plug" className={found[0] && STATES[found[0].state].tone} />
        <span>{words ? `${counted(found.length, 'MCP server')} ${words}` : 'No MCP servers'}</span>
      </button>
    </div>
  );
}
