import { Dialog } from '@base-ui/react/dialog';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Attachment, Content } from '../../preload/contract/content.ts';
import type { Prompt, Resource, ServerView } from '../../preload/contract/mcp.ts';
import { useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { messageBox, report } from '../state/ui.ts';
import { IconButton, Spinner } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { ValuesForm } from './values-form.tsx';

const MAX_RESOURCES = 100;

/** What the composer has asked for: a server's prompt with what was typed after its name, or any resource. */
export type Wanted = { server: ServerView; prompt: Prompt; argument?: string } | 'resource';

interface Props {
  wanted: Wanted;
  /** Adds to the message, which the user then reads and sends. */
  onAdd: (text: string, attachments: Attachment[]) => void;
  onClose: () => void;
}

export function ComposerDialog({ wanted, onAdd, onClose }: Props): ReactNode {
  const popup = useRef<HTMLDivElement>(null);
  // An answer that comes after Cancel is dropped.
  const add: Props['onAdd'] = (text, attachments) => {
    if (!popup.current) return;
    onAdd(text, attachments);
    onClose();
  };
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup
          ref={popup}
          className="popup dialog stack"
          initialFocus={() => popup.current?.querySelector('input') ?? true}
          finalFocus={messageBox}
        >
          <div className="line">
            <Dialog.Title className="grow">
              {wanted === 'resource' ? 'Attach a resource' : wanted.prompt.name}
            </Dialog.Title>
            <IconButton icon="close" label="Close" onClick={onClose} />
          </div>
          {wanted === 'resource' ? (
            <ResourcePicker onAdd={add} />
          ) : (
            <PromptForm {...wanted} onAdd={add} onClose={onClose} />
          )}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function PromptForm({
  server,
  prompt,
  argument,
  onAdd,
  onClose,
}: Exclude<Wanted, string> & Omit<Props, 'wanted'>): ReactNode {
  const fill = async (typed: Record<string, string>): Promise<void> => {
    const values = Object.fromEntries(Object.entries(typed).filter(([, value]) => value));
    const content = await request('mcp.prompt', { key: server.key, name: prompt.name, values });
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
    const images: Content[] = content.filter(({ type }) => type === 'image');
    // A prompt without arguments must not swallow what was typed after it.
    const unused = prompt.arguments.length === 0 && argument ? `\n\n${argument}` : '';
    onAdd(
      text + unused,
      images.length > 0 ? [{ name: `Images of ${prompt.name}`, source: server.name, content: images }] : [],
    );
  };
  const asksNothing = prompt.arguments.length === 0;
  const fillAtOnce = useEffectEvent(() => {
    fill({}).catch((error: unknown) => {
      report(error);
      onClose();
    });
  });
  useEffect(() => {
    if (asksNothing) fillAtOnce();
  }, [asksNothing]);
  return (
    <>
      <Dialog.Description className="muted">{prompt.description}</Dialog.Description>
      {asksNothing ? (
        <Asking name={server.name} />
      ) : (
        <ValuesForm
          label="Arguments"
          fields={prompt.arguments.map(({ name, ...rest }, index) => ({
            id: name,
            default: index === 0 ? argument : undefined,
            ...rest,
            placeholder: rest.required ? '' : 'Optional',
          }))}
          action="Insert"
          onSubmit={fill}
          onCancel={onClose}
        />
      )}
    </>
  );
}

function Asking({ name }: { name: string }): ReactNode {
  return (
    <output className="line muted">
      <Spinner /> Asking {name}…
    </output>
  );
}

const focusFirstField = (parent: HTMLElement | null): void => parent?.querySelector('input')?.focus();

/** Up and Down go through the filter and what it finds. Enter in the filter takes the first. */
function walk(event: KeyboardEvent<HTMLElement>): void {
  const stops = [
    ...(event.currentTarget.closest('.resource-picker')?.querySelectorAll<HTMLElement>('input, button') ?? []),
  ];
  const at = stops.indexOf(event.currentTarget);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.nativeEvent.isComposing || !(step || (event.key === 'Enter' && at === 0))) return;
  event.preventDefault();
  if (step) stops[at + step]?.focus();
  else stops[1]?.click();
}

function ResourcePicker({ onAdd }: Pick<Props, 'onAdd'>): ReactNode {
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
    onAdd('', [{ name: filled ? `${name} (${filled})` : name, source: `${server.name}: ${uri}`, content }]);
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
  if (error) return <p role="alert" className="bad">{`${name}: ${error}`}</p>;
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
