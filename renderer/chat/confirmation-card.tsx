import { type ReactNode, useRef } from 'react';
import type { Answer, Confirmation, Offer, Preview, Review } from '../../preload/contract/permissions.ts';
import { visible } from '../../preload/contract/text.ts';
import { ToolConfirmation } from '../extensions/tool-confirmation.tsx';
import { SandboxMark } from '../sandbox/marks.tsx';
import { passOverOffer, SandboxOffer } from '../sandbox/sandbox-offer.tsx';
import { shortPath } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { goToEnd } from '../state/chat.ts';
import { comesFrom } from '../state/commands.ts';
import { Diff } from '../ui/diff.tsx';
import { Exact } from '../ui/exact.tsx';
import { IconButton } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { Addresses } from './address.tsx';
import { AllowButton } from './allow-button.tsx';
import { FileDiffs } from './file-diffs.tsx';
import { MarkedCommand } from './marked-command.tsx';
import { ParameterForm } from './parameter-form.tsx';
import { Reasons } from './reasons.tsx';
import { SubagentNote } from './subagent-note.tsx';
import { useAllowKey } from './use-allow-key.ts';
import { useCard } from './use-card.ts';
import { useChatKey } from './use-chat-key.ts';
import { Values } from './values.tsx';

const warnings = ({ verdict }: Review): string[] =>
  verdict.reasons.filter(({ outcome }) => outcome === 'flagged').map(({ text }) => text);

/** Addresses that differ only in their fragment have one line on the card. */
const pageOf = (url: unknown): string => String(url).replace(/#.*/, '');

export function ConfirmationCard({ chatId, confirmation }: { chatId: string; confirmation: Confirmation }): ReactNode {
  const { id, parameters } = confirmation;
  const { editing, input, review, problem, instead, newest, change, edit } = useCard(chatId, confirmation);
  const card = useRef<HTMLFieldSetElement>(null);
  const chevron = useRef<HTMLButtonElement>(null);

  const answer = (given: Answer): void => {
    act('confirmation.answer', { chatId, id, answer: given });
    passOverOffer(review.preview);
    goToEnd();
  };
  const allow = async (save?: Offer): Promise<void> => {
    const fresh = await (newest ?? review);
    // A warning that the last keystroke raised has not been seen yet.
    if (fresh && warnings(fresh).every((text) => warnings(review).includes(text)))
      answer({ type: 'allow', input, fingerprint: fresh.fingerprint, save });
  };
  const skip = (): void => answer({ type: 'skip', instead });
  const leaveOut = (written: string): void =>
    edit({ ...input, urls: [input.urls].flat().filter((url) => pageOf(url) !== pageOf(written)) });
  useAllowKey(card, () => void allow());
  useChatKey(
    (event) => event.key === 'Escape' && comesFrom(event, '.parameter-form'),
    () => {
      change({ editing: false });
      chevron.current?.focus();
    },
  );

  const { question, explanation, preview, verdict, offers } = review;
  return (
    <fieldset ref={card} className="notice asking card stack" aria-label="Confirm tool call">
      <SandboxOffer preview={preview} />
      <div className="line">
        {parameters.length > 0 && (
          <IconButton
            ref={chevron}
            icon={editing ? 'chevron-down' : 'chevron-right'}
            label="Edit parameters"
            aria-expanded={editing}
            onClick={() => change({ editing: !editing })}
          />
        )}
        <h2>{question}</h2>
        <SandboxMark runs={verdict.runs} />
        {preview.kind === 'command' && (
          <small className="grow where">
            {preview.shell} · <Exact text={shortPath(preview.cwd)} />
          </small>
        )}
        {preview.kind === 'call' && preview.claimsReadOnly && (
          <small className="grow where">The server says that it only reads</small>
        )}
      </div>
      <SubagentNote />
      {preview.kind === 'call' && <p className="muted explanation said">{visible(preview.description)}</p>}
      {preview.kind === 'call' && preview.confirmation && <ToolConfirmation {...preview.confirmation} />}
      {explanation && !editing && <p className="muted explanation">{explanation}</p>}
      {editing && (
        <div className="parameter-form stack">
          <ParameterForm parameters={parameters} input={input} onChange={edit} />
        </div>
      )}
      {problem ? (
        <Problem text={problem} />
      ) : (
        <>
          <PreviewView {...review} onLeaveOut={leaveOut} />
          <Reasons reasons={verdict.reasons} preview={textOf(preview)} />
        </>
      )}
      <div className="line wrap">
        <AllowButton offers={offers} disabled={problem !== undefined} onAllow={(save) => void allow(save)} />
        <button type="button" className="button" onClick={skip}>
          Skip
        </button>
        <input
          className="input instead"
          aria-label="What to do instead"
          placeholder="Or say what to do instead"
          value={instead}
          onChange={(event) => change({ instead: event.target.value })}
          onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && skip()}
        />
      </div>
    </fieldset>
  );
}

function textOf(preview: Preview): string {
  if (preview.kind === 'command') return preview.commandLine;
  if (preview.kind === 'call') return preview.subject;
  if (preview.kind === 'files') return '';
  if (preview.kind === 'urls') return preview.urls.map(({ url }) => url).join(' ');
  return preview.kind === 'file' ? preview.path : preview.text;
}

function PreviewView({ preview, verdict, onLeaveOut }: Review & { onLeaveOut: (written: string) => void }): ReactNode {
  if (preview.kind === 'urls') return <Addresses preview={preview} onLeaveOut={onLeaveOut} />;
  if (preview.kind === 'files') return <FileDiffs files={preview.files} />;
  if (preview.kind === 'call') {
    return (
      <div className="box whole values">
        <Values value={preview.input} />
      </div>
    );
  }
  return (
    <>
      <pre className="box whole">
        {preview.kind === 'command' ? (
          <MarkedCommand line={preview.commandLine} reasons={verdict.reasons} />
        ) : (
          <Exact text={textOf(preview)} />
        )}
      </pre>
      {preview.kind === 'file' && preview.diff && <Diff hunks={preview.diff} />}
    </>
  );
}
