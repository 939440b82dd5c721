import { Dialog } from '@base-ui/react/dialog';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import type { Attachment, Content } from '../../preload/contract/content.ts';
import type { Prompt, ServerView } from '../../preload/contract/mcp.ts';
import { request } from '../state/bridge.ts';
import { report } from '../state/ui.ts';
import { ModalTitle } from '../ui/modal-title.tsx';
import { Modal } from '../ui/modal.tsx';
import { Asking, ResourcePicker } from './resource-picker.tsx';
import { ValuesForm } from './values-form.tsx';

/** What the composer has asked for: a server's prompt, or any resource. */
export type Wanted = { server: ServerView; prompt: Prompt } | 'resource';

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
    <Modal ref={popup} initialFocus={() => popup.current?.querySelector('input') ?? true} onClose={onClose}>
      <ModalTitle title={wanted === 'resource' ? 'Attach a resource' : wanted.prompt.name} onClose={onClose} />
      {wanted === 'resource' ? (
        <ResourcePicker onAttach={(attachment) => add('', [attachment])} />
      ) : (
        <PromptForm {...wanted} onAdd={add} onClose={onClose} />
      )}
    </Modal>
  );
}

function PromptForm({ server, prompt, onAdd, onClose }: Exclude<Wanted, string> & Omit<Props, 'wanted'>): ReactNode {
  const fill = async (typed: Record<string, string>): Promise<void> => {
    const values = Object.fromEntries(Object.entries(typed).filter(([, value]) => value));
    const content = await request('mcp.prompt', { key: server.key, name: prompt.name, values });
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
    const images: Content[] = content.filter(({ type }) => type === 'image');

    onAdd(text, images.length > 0 ? [{ name: `Images of ${prompt.name}`, source: server.name, content: images }] : []);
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
          fields={prompt.arguments.map(({ name, ...rest }) => ({
            id: name,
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
