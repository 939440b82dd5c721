import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Attachment } from '../../preload/contract/content.ts';
import type { Resource, ServerView } from '../../preload/contract/mcp.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';
import { focusFirstField } from '../ui/focus.ts';
import { Spinner } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { walkResults } from '../ui/walk-results.ts';
import { ValuesForm } from './values-form.tsx';

const MAX_RESOURCES = 100;

export function Asking({ name }: { name: string }): ReactNode {
  return (
    <output className="line muted">
      <Spinner /> Asking {name}…
    </output>
  );
}

function walk(event: KeyboardEvent): void {
  walkResults(
    event,
    event.currentTarget.closest('.resource-picker')?.querySelectorAll<HTMLElement>('input, button') ?? [],
  );
}

export function ResourcePicker({ onAttach }: { onAttach: (attachment: Attachment) => void }): ReactNode {
  const list = useApp(({ servers }) => servers.list).filter(({ hasResources }) => hasResources);
  const [query, setQuery] = useState('');
  const [template, setTemplate] = useState<[ServerView, Resource]>();
  const attach = async (
    server: ServerView,
    { uri, name }: Resource,
    values?: Record<string, string>,
  ): Promise<void> => {
    const content = await request('mcp.read', { key: server.key, uri, values });
    const filled = Object.values(values ?? {})
      .filter(Boolean)
      .join(', ');
    onAttach({ name: filled ? `${name} (${filled})` : name, source: `${server.name}: ${uri}`, content });
  };
  return (
    <div key={template?.[1].uri} ref={focusFirstField} className="stack resource-picker">
      {template ? (
        <>
          <code>{template[1].uri}</code>
          <ValuesForm
            label={template[1].name}
            fields={template[1].variables?.map((id) => ({ id })) ?? []}
            action="Attach"
            onSubmit={(values) => attach(...template, values)}
            onCancel={() => setTemplate(undefined)}
          />
        </>
      ) : (
        <>
          <input
            className="input"
            type="search"
            aria-label="Filter resources"
            placeholder="Filter"
            value={query}
            onKeyDown={walk}
            onChange={({ target }) => setQuery(target.value)}
          />
          <div className="stack resources">
            {list.map((server) => (
              <Resources
                key={server.key}
                server={server}
                query={query.trim().toLowerCase()}
                onChoose={(resource) =>
                  resource.variables ? setTemplate([server, resource]) : void attach(server, resource).catch(report)
                }
              />
            ))}
          </div>
        </>
      )}
    </div>
  );
}

interface ListProps {
  server: ServerView;
  query: string;
  onChoose: (resource: Resource) => void;
}

function Resources({ server: { key, name }, query, onChoose }: ListProps): ReactNode {
  const { value, error } = useAnswer('mcp.resources', { key });
  if (error) return <Problem text={`${name}: ${error}`} />;
  if (!value) return <Asking name={name} />;
  const found = value.filter((resource) => `${name} ${resource.name} ${resource.uri}`.toLowerCase().includes(query));
  return (
    <section aria-label={name}>
      <small>{found.length > 0 ? name : `${name} has none${query && ' that matches'}.`}</small>
      <ul className="plain">
        {found.slice(0, MAX_RESOURCES).map((resource) => (
          <li key={resource.uri} className="item">
            <button type="button" title={resource.description} onKeyDown={walk} onClick={() => onChoose(resource)}>
              <span className="clip">{resource.name}</span> <small className="grow clip">{resource.uri}</small>
            </button>
          </li>
        ))}
      </ul>
      {found.length > MAX_RESOURCES && <small>Filter to see the other {found.length - MAX_RESOURCES}.</small>}
    </section>
  );
}
