import './activity.css';
import { type ReactNode, useState } from 'react';
import { type ActivityFilter, MAX_LISTED } from '../../preload/contract/activity.ts';
import { counted } from '../../preload/contract/text.ts';
import { shortPath, useApp } from '../state/app.ts';
import { request } from '../state/bridge.ts';
import { useChat } from '../state/chat.ts';
import { report } from '../state/ui.ts';
import { Problem } from '../ui/problem.tsx';
import { usePolled } from '../ui/use-polled.ts';
import { EntryRow } from './entry-row.tsx';
import { Proposals } from './proposals.tsx';
import { deciderWords, outcomeWords } from './words.ts';

const PAGE = 100;
const HOUR_MS = 3_600_000;
const PERIODS = { '1': 'Last hour', '24': 'Last 24 hours', '168': 'Last 7 days', '720': 'Last 30 days' };

interface Choices extends Omit<ActivityFilter, 'workspace' | 'chat'> {
  place?: 'chat' | 'everywhere';
  period?: keyof typeof PERIODS;
}

export function ActivityPage(): ReactNode {
  const workspace = useApp((app) => app.workspace);
  const chatId = useChat((chat) => chat.id);
  const [{ place, period, limit, ...chosen }, setChoices] = useState<Choices & { limit: number }>({ limit: PAGE });
  const choose = (change: Choices): void => setChoices((last) => ({ ...last, ...change, limit: PAGE }));
  const filter = { ...chosen, ...(place === 'chat' ? { chat: chatId ?? '' } : !place && { workspace }) };
  const { value: list, error, isPending } = usePolled('activity.list', { filter, limit });
  const isFiltered = place === 'chat' || Object.values(chosen).some(Boolean);
  return (
    <>
      <Proposals />
      <section className="stack" aria-label="Activity">
        <Heading filter={filter} isEmpty={!list?.entries.length} isPending={isPending} />
        <input
          type="search"
          className="input"
          aria-label="Search activity"
          placeholder="Search commands, paths, tools, chats and reasons"
          maxLength={1000}
          value={chosen.text ?? ''}
          onChange={({ target }) => choose({ text: target.value })}
        />
        <div className="activity-filters">
          <Filter
            label="Where"
            none="This workspace"
            words={{ chat: 'This chat', everywhere: 'All workspaces' }}
            value={place}
            onChange={(next) => choose({ place: next })}
          />
          <Filter
            label="When"
            none="Any time"
            words={PERIODS}
            value={period}
            onChange={(next) => choose({ period: next, since: next && Date.now() - Number(next) * HOUR_MS })}
          />
          <Filter
            label="Decided by"
            none="Anyone"
            words={deciderWords}
            value={chosen.decidedBy}
            onChange={(decidedBy) => choose({ decidedBy })}
          />
          <Filter
            label="Outcome"
            none="Any outcome"
            words={outcomeWords}
            value={chosen.outcome}
            onChange={(outcome) => choose({ outcome })}
          />
        </div>
        <Problem text={error} />
        <ul className="plain listing" aria-label="Calls" aria-busy={isPending}>
          {list?.entries.map((entry) => (
            <EntryRow key={entry.id} entry={entry} />
          ))}
        </ul>
        {list?.entries.length === 0 && (
          <p className="muted">
            {isFiltered
              ? 'No call matches. '
              : 'No tool has been called here yet. Each call will be listed, with why it ran or asked.'}
            {isFiltered && (
              <button type="button" className="link" onClick={() => setChoices({ limit: PAGE })}>
                Clear the search and filters
              </button>
            )}
          </p>
        )}
        {list?.hasMore && limit >= MAX_LISTED && (
          <p className="muted">
            These are the last {counted(MAX_LISTED, 'call')}. Search or export to see earlier ones.
          </p>
        )}
        {list?.hasMore && limit < MAX_LISTED && (
          <p>
            <button
              type="button"
              className="button"
              onClick={() => setChoices((last) => ({ ...last, limit: limit + PAGE }))}
            >
              Show earlier calls
            </button>
          </p>
        )}
      </section>
    </>
  );
}

interface HeadingProps {
  filter: ActivityFilter;
  isEmpty: boolean;
  isPending: boolean;
}

function Heading({ filter, isEmpty, isPending }: HeadingProps): ReactNode {
  const [{ isBusy, news }, setState] = useState({ isBusy: false, news: '' });
  const save = async (): Promise<void> => {
    setState({ isBusy: true, news: 'Exporting…' });
    const saved = await request('activity.export', filter).catch(report);
    setState({ isBusy: false, news: saved ? `Wrote ${counted(saved.count, 'call')} to ${shortPath(saved.file)}` : '' });
  };
  return (
    <div className="line">
      <h2>Calls</h2>
      {isPending && <small className="activity-pending">Searching…</small>}
      <output className="grow muted activity-export">{news}</output>
      <button
        type="button"
        className="button"
        title="Save all calls that match, as JSON Lines"
        aria-disabled={isBusy || isEmpty}
        onClick={() => isBusy || isEmpty || void save()}
      >
        Export…
      </button>
    </div>
  );
}

interface FilterProps<Value extends string> {
  label: string;
  /** What having chosen nothing is called. */
  none: string;
  words: Record<Value, string>;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

function Filter<Value extends string>({ label, none, words, value, onChange }: FilterProps<Value>): ReactNode {
  const values = Object.keys(words) as Value[];
  return (
    <label className="field">
      <span>{label}</span>
      <select
        className="input"
        value={value ?? ''}
        onChange={({ target }) => onChange(values[target.selectedIndex - 1])}
      >
        <option value="">{none}</option>
        {values.map((each) => (
          <option key={each} value={each}>
            {words[each]}
          </option>
        ))}
      </select>
    </label>
  );
}
