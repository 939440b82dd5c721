import { type KeyboardEvent as ReactKeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { keepSticky, useParticipants } from '../extensions/use-participants.ts';
import type { Wanted } from '../servers/composer-dialogs.tsx';
import { useApp } from '../state/app.ts';
import { useCatalogUpdates } from '../state/catalog.ts';
import { control, sendMessage, useChat, useOptions, useRunning, useSummary } from '../state/chat.ts';
import { comesFrom } from '../state/commands.ts';
import { configureTools, messageBox, report, showToolSets, useUi } from '../state/ui.ts';
import { Icon, IconButton } from '../ui/icon.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { useCaret, useCompletion } from './completion.tsx';
import { ContextMeter } from './context-meter.tsx';
import { Pickers } from './pickers.tsx';
import { UnsentAttachments } from './unsent-attachments.tsx';
import { attach, restoreText, setAttached, setUnsent, useAttached } from './unsent.ts';
import { useChatKey } from './use-chat-key.ts';
import { useFiles } from './use-files.tsx';
import { logElement, scrollLog } from './use-following.ts';
import { usePrompts } from './use-prompts.ts';
import { useReferences } from './use-references.ts';

const ComposerDialog = onDemand(async () => (await import('../servers/composer-dialogs.tsx')).ComposerDialog);

const ChangesBar = onDemand(async () => (await import('../changes/changes-bar.tsx')).ChangesBar);

const ToolPicker = onDemand(async () => (await import('../tool-picker/tool-picker.tsx')).ToolPicker);

const closePicker = (): void => useUi.setState({ configuringTools: false });

/** In heights of the log. */
const PAGES: Record<string, number> = { PageUp: -0.85, PageDown: 0.85 };

export function Composer(): ReactNode {
  const id = useChat((chat) => chat.id ?? '');
  const shown = useUi((ui) => ui.tab === 'chat');
  const text = useApp(({ unsent }) => unsent[id] ?? '');
  const state = useSummary()?.state;
  const busy = useRunning();
  const attached = useAttached((all) => all[id]) ?? [];
  const files = useFiles(id);
  const ready = (text.trim() !== '' || attached.length > 0) && !files.pending;
  const servers = useApp((app) => app.servers.list);
  const [wanted, setWanted] = useState<Wanted>();
  const picking = useUi((ui) => ui.configuringTools);
  const [refusal, setRefusal] = useState<{ id: string; message: string }>();
  if (refusal && picking) setRefusal(undefined);
  const [caret, trackCaret] = useCaret(text);
  const references = useReferences(text, caret);
  const { offer, hint } = usePrompts(text, caret, setWanted);
  const participants = useParticipants(text, caret);
  const completion = useCompletion(
    participants ?? references ?? offer,
    text,
    (next) => setUnsent(id, next),
    messageBox,
  );
  const { agent } = useOptions();
  const agentHint = useApp(({ customizations }) => customizations.agents.find((each) => each.id === agent)?.hint);
  const invitation = agentHint || 'Ask anything. # adds a tool or a file, / a prompt';
  useCatalogUpdates();

  useEffect(() => {
    // Someone who moves along the tabs with the arrow keys keeps their place.
    if (shown && !document.activeElement?.matches('[role=tab]:focus-visible')) messageBox.current?.focus();
    return useChat.subscribe((chat, before) => chat.visits !== before.visits && messageBox.current?.focus());
  }, [shown]);
  useChatKey(
    (event) => (busy || state === 'waiting') && event.key === 'Escape' && !comesFrom(event, '.parameter-form'),
    () => control('chat.stop'),
  );

  const send = (): void => {
    if (!ready) return;
    setUnsent(id, '');
    setAttached(id, []);
    setRefusal(undefined);
    // A new chat has been given its id meanwhile.
    const putBack = (): string => {
      const owner = id || (useChat.getState().id ?? '');
      attach(owner, attached);
      restoreText(owner, text);
      return owner;
    };
    sendMessage(text, attached).then(
      ({ tooManyTools }) =>
        tooManyTools ? setRefusal({ id: putBack(), message: tooManyTools }) : keepSticky(id, text),
      (error: unknown) => {
        putBack();
        report(error);
      },
    );
  };
  const onKeyDown = (event: ReactKeyboardEvent): void => {
    const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (!plain || event.nativeEvent.isComposing || completion.handleKey(event)) return;
    const { scrollHeight, clientHeight } = event.currentTarget;
    // A message too long for its box needs these keys itself.
    const pages = scrollHeight <= clientHeight + 1 && PAGES[event.key];
    if (pages || event.key === 'Enter') event.preventDefault();
    if (pages) scrollLog(pages * (logElement.current?.clientHeight ?? 0));
    if (event.key === 'Enter') send();
  };

  return (
    <div className="column">
      <div className="composer">
        {completion.popup}
        {id && <ChangesBar key={id} chatId={id} />}
        {refusal?.id === id && (
          <div role="alert" className="line refusal">
            <Icon name="error" className="bad" />
            <p className="grow">{refusal.message}</p>
            <button type="button" className="button" onClick={configureTools}>
              Choose tools
            </button>
          </div>
        )}
        {files.notices}
        <UnsentAttachments list={attached} onChange={(list) => setAttached(id, list)} />
        <textarea
          {...completion.attributes}
          ref={messageBox}
          aria-label="Message"
          dir="auto"
          placeholder={busy ? 'Add to the task. It goes in at the next step.' : invitation}
          value={text}
          aria-describedby={hint ? 'prompt-hint' : undefined}
          onChange={(event) => {
            trackCaret(event);
            setUnsent(id, event.target.value);
          }}
          onSelect={trackCaret}
          onKeyDown={onKeyDown}
          onPaste={files.onPaste}
        />
        {hint && <small id="prompt-hint">{hint}</small>}
        <div className="line">
          <IconButton icon="attach" label="Attach files" onClick={files.choose} />
          {servers.some(({ hasResources }) => hasResources) && (
            <IconButton icon="plug" label="Attach a resource" onClick={() => setWanted('resource')} />
          )}
          <Pickers />
          <span className="grow" />
          <ContextMeter />
          {busy && <IconButton icon="debug-stop" label="Stop" onClick={() => control('chat.stop')} />}
          <IconButton icon="arrow-up" label="Send" disabled={!ready} onClick={send} />
        </div>
      </div>
      {picking && <ToolPicker onToolSets={showToolSets} onClose={closePicker} />}
      {wanted && (
        <ComposerDialog
          wanted={wanted}
          onAdd={(added, attachments) => {
            restoreText(id, added);
            attach(id, attachments);
          }}
          onClose={() => setWanted(undefined)}
        />
      )}
    </div>
  );
}
