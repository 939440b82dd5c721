import { type ReactNode, useEffect, useState } from 'react';
import type { ArchiveResponses, Hit } from '../../preload/contract/archive.ts';
import type { Span } from '../../preload/contract/matching.ts';
import { counted } from '../../preload/contract/text.ts';
import { showMatch } from '../find/state.ts';
import { folderName, useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { useChat } from '../state/chat.ts';
import { report } from '../state/ui.ts';

const PAGE = 50;

/** One search at a time, so that those for the letters typed meanwhile are never made. */
let queue = Promise.resolve();

function marked(text: string, marks: readonly Span[]): ReactNode[] {
  const nodes: ReactNode[] = [];
  let place = 0;
  for (const [start, end] of marks) {
    if (end <= place) continue;
    nodes.push(text.slice(place, start), <mark key={end}>{text.slice(Math.max(start, place), end)}</mark>);
    place = end;
  }
  return [...nodes, text.slice(place)];
}

function open({ chatId, match }: Hit): void {
  request('archive.reveal', { chatId }).then(() => match && showMatch(chatId, match.query, match.place), report);
}

export function SearchResults({ query }: { query: string }): ReactNode {
  const workspace = useApp((app) => app.workspace);
  // A chat that is deleted, renamed or written in changes the results.
  const chats = useApp((app) => app.chats);
  const shown = useChat((chat) => chat.id);
  const [limit, setLimit] = useState(PAGE);
  const [{ value, error }, setAnswer] = useState<{ value?: ArchiveResponses['archive.search']; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    queue = queue.then(async () => {
      for (let again = wanted; again;) {
        const outcome = await belay.request('archive.search', { query, limit });
        if (wanted) setAnswer(outcome);
        again = wanted && 'value' in outcome && outcome.value.unfinished === true;
      }
    });
    return () => void (wanted = false);
    // oxlint-disable-next-line react/exhaustive-effect-dependencies -- `chats` is a reason to ask again
  }, [query, limit, chats]);
  const count = value?.hits.length;
  const summary = count
    ? `${value.hasMore ? 'The first ' : ''}${counted(count, 'chat')}`
    : 'No chat has all of these words';
  return (
    <section className="chat-list search-results" aria-label="Search results">
      <output>{error ?? (value && !value.unfinished ? summary : 'Searching…')}</output>
      {value?.hits.map((hit) => (
        <div key={hit.chatId} className="item">
          <button type="button" aria-current={hit.chatId === shown} title={hit.title} onClick={() => open(hit)}>
            <span className="clip">{hit.title}</span>
            {hit.match && (
              <small className="passage" dir="auto">
                {marked(hit.match.snippet, hit.match.marks)}
              </small>
            )}
            <small className="clip">
              {[
                hit.match && hit.match.count > 1 && `${hit.match.count.toLocaleString('en')} places`,
                hit.workspace !== workspace && `in ${hit.workspace ? folderName(hit.workspace) : 'no folder'}`,
              ]
                .filter(Boolean)
                .join(' ')}
            </small>
          </button>
        </div>
      ))}
      {value?.hasMore && (
        <button type="button" className="link" onClick={() => setLimit(limit + PAGE)}>
          Show more
        </button>
      )}
    </section>
  );
}
