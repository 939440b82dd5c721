import '../ui/notice.css';
import './rows.css';
import './cards.css';
import { memo, type ReactNode, useEffect, useMemo, useState } from 'react';
import { Virtualizer } from 'virtua';
import { visible } from '../../preload/contract/text.ts';
import type { Brief } from '../../preload/contract/tools.ts';
import { EditableMessage } from '../changes/editable-message.tsx';
import { AnswerRow } from '../extensions/answer-row.tsx';
import { useMatches } from '../find/use-matches.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { useChat, useOpened } from '../state/chat.ts';
import { report } from '../state/ui.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Chevron, Icon } from '../ui/icon.tsx';
import { CallRow, Reads } from './call-row.tsx';
import { CompactionRow } from './compaction-row.tsx';
import { loadEarlier } from './load-earlier.ts';
import { proseEntries } from './log.ts';
import { MarkedReferences } from './marked-references.tsx';
import { Pending } from './pending.tsx';
import { type Row, rowsOf } from './row-list.ts';
import { SentAttachments, StoredAttachment } from './sent-attachments.tsx';
import { TurnEndRow } from './turn-end.tsx';
import { logElement } from './use-following.ts';
import { UsedLine } from './used-line.tsx';

const LOAD_WITHIN_PX = 800;
/** The last rows stay in the page, so that they can be selected together and read by a screen reader. */
const KEPT_ROWS = 30;
const FOLD_MESSAGE_AT = 4000;

/** The message whose editor had the keyboard last. Its row stays in the page, or scrolling would lose the new text. */
function useEditedRow(): string | undefined {
  const [key, setKey] = useState<string>();
  useEffect(() => {
    const onFocus = ({ target }: FocusEvent): void => {
      const row = target instanceof Element && target.closest<HTMLElement>('.row:has(.message-editor)');
      if (row) setKey(row.dataset.key);
    };
    addEventListener('focusin', onFocus);
    return () => removeEventListener('focusin', onFocus);
  }, []);
  return key;
}

export function Rows({ chatId }: { chatId: string }): ReactNode {
  const log = useChat((chat) => chat.log);
  const draft = useChat((chat) => chat.draft);
  const logged = useMemo(() => rowsOf(log.entries), [log]);
  const rows = [...logged, ...proseEntries(draft, log.lastSeq)];
  const found = useMatches(chatId, rows);
  const edited = useEditedRow();
  const editing = edited ? rows.findLastIndex(({ key }) => key === edited) : -1;
  const last = Array.from({ length: Math.min(rows.length, KEPT_ROWS) }, (_, index) => rows.length - 1 - index);

  // The list must be told when rows were added at its start, to hold its position.
  const first = log.entries[0]?.key;
  const [seen, setSeen] = useState({ log, draft, first, prepended: false });
  if (seen.log !== log || seen.draft !== draft)
    setSeen({ log, draft, first, prepended: seen.first !== undefined && seen.first !== first });

  return (
    <>
      <Virtualizer
        data={rows}
        scrollRef={logElement}
        shift={seen.prepended}
        bufferSize={1200}
        keepMounted={[...new Set([...last, found, editing])].filter((index) => index >= 0)}
        onScroll={(offset) => {
          if (offset < LOAD_WITHIN_PX) loadEarlier().catch(report);
        }}
      >
        {(row, index) => <RowView key={row.key} row={row} found={index === found} />}
      </Virtualizer>
      <Pending chatId={chatId} />
    </>
  );
}

interface RowProps {
  row: Row;
  /** It holds the find bar's current match. */
  found: boolean;
}

function sameRow({ row: a, found }: RowProps, { row: b, found: foundNow }: RowProps): boolean {
  if (found !== foundNow) return false;
  if (a.kind !== 'reads' || b.kind !== 'reads') return a === b;
  return a.calls.length === b.calls.length && a.calls.every((call, index) => call === b.calls[index]);
}

const RowView = memo(function RowView({ row, found }: RowProps): ReactNode {
  return (
    <div className={`row ${row.kind}${found ? ' found' : ''}`} data-key={row.key}>
      {content(row)}
    </div>
  );
}, sameRow);

function content(row: Row): ReactNode {
  switch (row.kind) {
    case 'message':
      if (row.brief?.byHand) {
        return (
          <div className="bubble muted">
            Run <code>{visible(row.brief.calls?.map(({ name }) => name).join(', ') ?? '')}</code> by hand
          </div>
        );
      }
      return (
        <>
          <EditableMessage seq={Number(row.key)} text={row.text}>
            {row.text.trim() && <Message id={row.key} text={row.text} brief={row.brief} />}
          </EditableMessage>
          <SentAttachments id={row.key} attachments={row.attachments}>
            {(index) => <StoredAttachment seq={Number(row.key)} index={index} />}
          </SentAttachments>
        </>
      );
    case 'used':
      return <UsedLine used={row} />;
    case 'remark':
      return (
        <small className="line">
          <Icon name="info" /> {row.text}
        </small>
      );
    case 'text':
      return (
        <>
          <Markdown text={row.text} />
          <CopyButton label="Copy reply" text={row.text} />
        </>
      );
    case 'reasoning':
      return <Reasoning id={row.key} text={row.text} />;
    case 'call':
      return <CallRow call={row} />;
    case 'reads':
      return <Reads id={row.key} calls={row.calls} />;
    case 'answer':
      return <AnswerRow id={row.key} answer={row.answer} />;
    case 'cut':
      return (
        <p className="muted">
          {row.cause === 'length'
            ? 'The reply reached the model’s length limit. Ask it to go on.'
            : 'The provider’s content filter ended this reply.'}
        </p>
      );
    case 'end':
      return <TurnEndRow id={row.key} end={row.end} spent={row.spent} />;
    case 'compaction':
      return <CompactionRow id={row.key} event={row.event} />;
  }
}

function Message({ id, text, brief }: { id: string; text: string; brief?: Brief }): ReactNode {
  const [open, toggle] = useOpened(id);
  return (
    <div className="bubble" dir="auto">
      <MarkedReferences text={open ? text : text.slice(0, FOLD_MESSAGE_AT)} brief={brief} />
      {text.length > FOLD_MESSAGE_AT && (
        <button type="button" className="link" aria-expanded={open} onClick={toggle}>
          {open ? 'Show less' : 'Show the whole message'}
        </button>
      )}
    </div>
  );
}

function Reasoning({ id, text }: { id: string; text: string }): ReactNode {
  const [open, toggle] = useOpened(id);
  return (
    <>
      <button type="button" className="line muted" aria-expanded={open} onClick={toggle}>
        <Chevron open={open} /> Reasoning
      </button>
      {open && (
        <div className="inside muted">
          <Markdown text={text} />
        </div>
      )}
    </>
  );
}
