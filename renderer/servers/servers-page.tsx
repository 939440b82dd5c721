import './servers.css';
import { type ReactNode, useEffect, useRef } from 'react';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { AddServer, EMPTY_DRAFT, useDraft } from './add-server.tsx';
import { ServerRow } from './server-row.tsx';

export function ServersPage(): ReactNode {
  const list = useApp(({ servers }) => servers.list);
  const { draft } = useDraft();
  const opener = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    useDraft.setState({ draft: null });
    opener.current?.focus();
  };
  const page = useRef<HTMLElement>(null);
  const count = list.length;
  // What had the keyboard is gone: the banner that led here, or a removed server's row.
  useEffect(() => {
    if (document.activeElement !== document.body) return;
    const waiting = count > 0 ? page.current?.querySelector<HTMLElement>('[data-waiting] button') : null;
    (waiting ?? opener.current)?.focus();
  }, [count]);
  return (
    <section ref={page} className="stack">
      <div className="line">
        <h2 className="grow">MCP servers</h2>
        <button type="button" className="button" onClick={() => act('mcp.openFile')}>
          Open mcp.json
        </button>
        <button
          ref={opener}
          type="button"
          className="button"
          aria-expanded={draft !== null}
          onClick={() => useDraft.setState({ draft: draft ? null : EMPTY_DRAFT })}
        >
          Add server
        </button>
      </div>
      {draft && <AddServer draft={draft} onClose={close} />}
      {list.length === 0 && !draft && (
        <p className="muted">None yet. A server gives the model more tools. Add one by pasting from its README.</p>
      )}
      <ul className="plain listing" aria-label="MCP servers">
        {list.map((server) => (
          <ServerRow key={server.key} server={server} />
        ))}
      </ul>
    </section>
  );
}
