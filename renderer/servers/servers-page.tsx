import './servers.css';
import { type ReactNode, useRef, useState } from 'react';
import { useApp } from '../state/app.ts';
import { AddServer } from './add-server.tsx';
import { ServerRow } from './server-row.tsx';

export function ServersPage(): ReactNode {
  const list = useApp(({ servers }) => servers.list);
  const [adding, setAdding] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setAdding(false);
    opener.current?.focus();
  };
  return (
    <section className="stack">
      <div className="line">
        <h2 className="grow">MCP servers</h2>
        <button ref={opener} type="button" className="button" aria-expanded={adding} onClick={() => setAdding(!adding)}>
          Add server
        </button>
      </div>
      {adding && <AddServer onClose={close} />}
      {list.length === 0 && !adding && (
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
