import './call-row.css';
import { Fragment, type ReactNode } from 'react';
import type { CallLabel } from '../../preload/contract/chat.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { SandboxMark, SandboxNotes } from '../sandbox/marks.tsx';
import { RuleLink } from '../settings/rule-link.tsx';
import { useApp } from '../state/app.ts';
import { control, useChat, useOpened } from '../state/chat.ts';
import { showTerminal } from '../state/ui.ts';
import { Chevron, Spinner } from '../ui/icon.tsx';
import { CallDetails, Shown } from './call-details.tsx';
import type { Call, Log } from './log.ts';
import { rowsOf } from './row-list.ts';
import { TodoList } from './todo-list.tsx';

const verbs: Record<CallLabel['action'], [doing: string, done: string, plain: string]> = {
  read: ['Reading', 'Read', 'read'],
  list: ['Listing', 'Listed', 'list'],
  find: ['Looking for', 'Looked for', 'look for'],
  search: ['Searching for', 'Searched for', 'search for'],
  create: ['Writing', 'Wrote', 'write'],
  edit: ['Editing', 'Edited', 'edit'],
  run: ['Running', 'Ran', 'run'],
  watch: ['Watching', 'Checked on', 'check on'],
  type: ['Typing', 'Typed', 'type'],
  kill: ['Stopping', 'Stopped', 'stop'],
  call: ['Calling', 'Called', 'call'],
  check: ['Checking', 'Checked', 'check'],
  trace: ['Finding usages of', 'Found usages of', 'find usages of'],
  discover: ['Searching the tools for', 'Searched the tools for', 'search the tools for'],
  look: ['Reading', 'Read', 'read'],
  fetch: ['Fetching', 'Fetched', 'fetch'],
  consult: ['Looking in', 'Looked in', 'look in'],
  make: ['Creating', 'Created', 'create'],
  plan: ['Updating', 'Updated', 'update'],
  delegate: ['Delegating', 'Delegated', 'finish'],
};

const TAIL = /(?:[^\n]*\n){0,5}[^\n]*$/;

const labelOf = ({ decision, result }: Call): CallLabel | undefined => decision?.label ?? result?.summary.label;

function verbOf(call: Call): string {
  const { decision, result } = call;
  const label = labelOf(call);
  const [doing, done, plain] = label ? verbs[label.action] : ['', '', 'call'];
  if (!result) return doing;
  if (result.status === 'skipped') return 'Skipped';
  if (result.status === 'error') return `Could not ${plain}`;
  if (result.status === 'ok') return done;
  return decision && decision.outcome !== 'unanswered' ? 'Interrupted' : `Did not ${plain}`;
}

function describeDuration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

/** Why it ran, where that is not plain from the call itself. */
function whyOf({ decision }: Call): ReactNode {
  if (decision?.outcome === 'allowed') return decision.editedInput ? 'Edited and allowed by you' : 'Allowed by you';
  if (decision?.outcome !== 'unasked' || !['run', 'fetch', 'consult', 'call'].includes(decision.label.action))
    return undefined;
  if (decision.verdict.decision === 'sandbox' && decision.verdict.reasons.length === 1) return undefined;
  // What the user has set up tells more than a default does.
  const reasons = decision.verdict.reasons.toSorted(
    (a, b) => Number(a.rule?.source === 'default') - Number(b.rule?.source === 'default'),
  );
  return [...new Map(reasons.map((reason) => [reason.rule?.key ?? reason.text, reason]))].map(
    ([key, { rule, text }], index) => (
      <Fragment key={key}>
        {index > 0 && ', '}
        {rule ? <RuleLink rule={rule} /> : visible(text)}
      </Fragment>
    ),
  );
}

export function CallRow({ call }: { call: Call }): ReactNode {
  const todos = call.result?.summary.todos;
  return todos ? <TodoList id={call.key} todos={todos} /> : <PlainCall call={call} />;
}

/** What a subagent has called. What it says on the way is meant for nobody. */
function SubagentCalls({ log }: { log: Log }): ReactNode {
  const rows = rowsOf(log.entries.filter(({ kind }) => kind === 'call'));
  if (rows.length === 0) return null;
  return (
    <fieldset className="subagent" aria-label="Calls of the subagent">
      {rows.map((row) => (
        <div key={row.key}>
          {row.kind === 'call' && <CallRow call={row} />}
          {row.kind === 'reads' && <Reads id={row.key} calls={row.calls} />}
        </div>
      ))}
    </fieldset>
  );
}

function PlainCall({ call }: { call: Call }): ReactNode {
  const { key, result } = call;
  const [open, toggle] = useOpened(key);
  const progress = useChat(({ live }) => (live.progress?.callId === key ? live.progress : undefined));
  const { note, added, removed, exitCode, durationMs, tail, terminalId = progress?.terminalId } = result?.summary ?? {};
  const hasTerminal = useApp(({ terminals }) => terminals.some(({ id }) => id === terminalId));
  const inline = useApp(({ settings }) => settings.outputLocation === 'chat');
  const ran = call.decision?.outcome === 'unasked' || call.decision?.outcome === 'allowed';
  const failed = result?.status === 'error';
  const lastLines = progress ? TAIL.exec(progress.output.slice(-800).trimEnd())?.[0] : tail;
  // The end of a command is not logged if Belay is killed.
  const state = result?.summary.running && !hasTerminal ? 'terminal closed' : note;
  const status = useChat(({ live }) => (live.status?.callId === key ? live.status : undefined));
  const { response, sampled, shows } = result?.summary ?? {};
  const remarks = [
    durationMs !== undefined && describeDuration(durationMs),
    !failed && state,
    sampled && `${visible(sampled.by)} asked the model ${sampled.times === 1 ? 'once' : `${sampled.times} times`}`,
  ]
    .filter(Boolean)
    .join(' · ');
  return (
    <>
      <div className="line call-line">
        <button type="button" className="line muted" aria-expanded={open} onClick={toggle}>
          {result ? <Chevron open={open} /> : <Spinner />}
          <span className={failed ? 'bad' : ''}>{verbOf(call)}</span>
          <code className="clip">{visible(labelOf(call)?.subject.slice(0, 300) ?? call.name)}</code>
          {added !== undefined && <small className="good">+{added}</small>}
          {removed !== undefined && <small className="bad">−{removed}</small>}
          {exitCode !== undefined && <small className={exitCode === 0 ? '' : 'bad'}>exit {exitCode}</small>}
          {response && <small>response {response}</small>}
          {remarks && <small className="clip remarks">{remarks}</small>}
          {ran && <SandboxMark runs={call.decision?.verdict.runs} />}
        </button>
        <small className="clip why">{whyOf(call)}</small>
        {progress?.detachable && (
          <button type="button" className="link" onClick={() => control('chat.background')}>
            Continue in background
          </button>
        )}
        {terminalId && (
          <button type="button" className="link" aria-expanded={open} onClick={toggle}>
            {open ? 'Hide output' : 'Show output'}
          </button>
        )}
        {terminalId && hasTerminal && (
          <button
            type="button"
            className="link"
            onClick={() => showTerminal({ id: terminalId, callId: key, focus: true })}
          >
            Show terminal
          </button>
        )}
      </div>
      <div className="inside stack">
        {open && <CallDetails call={call} liveOutput={progress?.output} />}
        {!open && inline && lastLines && <pre className="box">{lastLines}</pre>}
        {!open && failed && <small>{note}</small>}
        <SandboxNotes notes={result?.summary.sandboxNotes} />
        {result && shows && <Shown seq={result.seq} />}
        {status && (
          <small className="line status">
            {status.fraction !== undefined && <progress aria-label="Progress" value={status.fraction} />}
            <span className="clip">{visible(status.message)}</span>
          </small>
        )}
        {call.nested && <SubagentCalls log={call.nested} />}
        {progress?.needsUser && <output className="notice asking">{progress.needsUser}</output>}
      </div>
    </>
  );
}

/** A run of reads that needed no question, as one line. */
export function Reads({ id, calls }: { id: string; calls: Call[] }): ReactNode {
  const [open, toggle] = useOpened(id);
  const [first] = calls;
  if (first && calls.length === 1) return <CallRow call={first} />;
  const subjects = (...actions: CallLabel['action'][]): string[] => [
    ...new Set(
      calls.flatMap(({ decision }) =>
        decision && actions.includes(decision.label.action) ? decision.label.subject : [],
      ),
    ),
  ];
  const [searches, folders, files] = [subjects('search', 'find'), subjects('list'), subjects('read')];
  const parts = [
    searches.length === 1 && `searched for “${searches[0]?.slice(0, 60)}”`,
    searches.length > 1 && `made ${searches.length} searches`,
    folders.length > 0 && `listed ${counted(folders.length, 'folder')}`,
    files.length > 0 && `read ${counted(files.length, 'file')}`,
  ].filter((part) => part !== false);
  const sentence = new Intl.ListFormat('en-GB').format(parts);
  return (
    <>
      <button type="button" className="line call-line muted" aria-expanded={open} onClick={toggle}>
        {calls.every(({ result }) => result) ? <Chevron open={open} /> : <Spinner />}
        <span className="clip">{sentence.charAt(0).toUpperCase() + sentence.slice(1)}</span>
      </button>
      {open && (
        <div className="inside">
          {calls.map((call) => (
            <CallRow key={call.key} call={call} />
          ))}
        </div>
      )}
    </>
  );
}
