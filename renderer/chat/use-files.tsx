import './files.css';
import { type ClipboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { messageOf } from '../../preload/contract/errors.ts';
import { visible } from '../../preload/contract/text.ts';
import { useCommand } from '../palette/provided.ts';
import { runCommand } from '../state/commands.ts';
import { report } from '../state/ui.ts';
import { Icon, IconButton, Spinner } from '../ui/icon.tsx';
import { Question } from '../ui/question.tsx';
import { loadAttached } from './unsent.ts';

interface Files {
  /** A message that is sent now would go without some of them. */
  pending: boolean;
  choose: () => void;
  onPaste: (event: ClipboardEvent) => void;
  /** Progress, refusals and questions. */
  notices: ReactNode;
}

/** Takes the files that are chosen, pasted, or dropped anywhere on the window. */
export function useFiles(chatId: string): Files {
  const input = useRef<HTMLInputElement>(null);
  const [reading, setReading] = useState(0);
  const [dragging, setDragging] = useState(false);
  const [refusals, setRefusals] = useState<{ chatId: string; text: string }[]>([]);
  const [secrets, setSecrets] = useState<{ chatId: string; file: File }[]>([]);

  const take = async (files: File[], owner = chatId, allowed = false): Promise<void> => {
    runCommand('show-chat');
    if (!allowed) setRefusals([]);
    setReading((count) => count + 1);
    for (const file of files) {
      try {
        const outcome = await (await import('./read-file.ts')).attachFile(owner, file, allowed);
        if (outcome === 'secret') setSecrets((all) => [...all, { chatId: owner, file }]);
      } catch (error) {
        const text = `${visible(file.name)} was not attached. ${messageOf(error)}`;
        setRefusals((all) => [...all, { chatId: owner, text }]);
      }
    }
    setReading((count) => count - 1);
  };
  const choose = (): void => input.current?.click();
  useCommand('attach-files', choose);
  useEffect(() => void loadAttached(chatId).catch(report), [chatId]);

  const onDrag = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
    if (event.type === 'drop') void take([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, (event) => onDrag(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  const onPaste = (event: ClipboardEvent): void => {
    const files = [...event.clipboardData.files];
    // An office program copies a picture of the text along with the text.
    if (files.length === 0 || (event.clipboardData.getData('text/plain') && !files.some(belay.pathOf))) return;
    event.preventDefault();
    void take(files);
  };

  const refused = refusals.filter((refusal) => refusal.chatId === chatId);
  const [secret] = secrets;
  const notices = (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void take([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      {dragging && <div className="drop-target">Drop to attach</div>}
      {refused.length > 0 && (
        <div role="alert" className="line refusal">
          <Icon name="error" className="bad" />
          <div className="grow refused-files">
            {refused.map(({ text }, index) => (
              <p key={index}>{text}</p>
            ))}
          </div>
          <IconButton icon="close" label="Dismiss" onClick={() => setRefusals([])} />
        </div>
      )}
      {reading > 0 && (
        <output className="line muted reading-files">
          <Spinner /> Reading files…
        </output>
      )}
      {secret && (
        <Question
          key={secrets.length}
          title="Attach a secret file?"
          action="Attach"
          onYes={() => void take([secret.file], secret.chatId, true)}
          onClose={() => setSecrets((all) => all.filter((each) => each !== secret))}
        >
          {visible(belay.pathOf(secret.file) || secret.file.name)} looks like it holds keys or passwords. They would go
          to the model’s provider, and be stored with the chat.
        </Question>
      )}
    </>
  );
  return { pending: reading > 0 || secret !== undefined, choose, onPaste, notices };
}
