import { Menu } from '@base-ui/react/menu';
import { type ReactNode, useRef } from 'react';
import type { Answer, Confirmation, Offer, Preview, Review } from '../../preload/contract/permissions.ts';
import { ApprovalText, scopeWords } from '../settings/approval-text.tsx';
import { shortPath } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { goToEnd } from '../state/chat.ts';
import { comesFrom, withModifier } from '../state/commands.ts';
import { Diff } from '../ui/diff.tsx';
import { Exact } from '../ui/exact.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { Dropdown } from '../ui/menu.tsx';
import { MarkedCommand } from './marked-command.tsx';
import { ParameterForm } from './parameter-form.tsx';
import { Reasons } from './reasons.tsx';
import { useAllowKey } from './use-allow-key.ts';
import { useCard } from './use-card.ts';
import { useChatKey } from './use-chat-key.ts';

const warnings = ({ verdict }: Review): string[] =>
  verdict.reasons.filter(({ outcome }) => outcome === 'flagged').map(({ text }) => text);

export function ConfirmationCard({ chatId, confirmation }: { chatId: string; confirmation: Confirmation }): ReactNode {
  const { id, parameters } = confirmation;
  const { editing, input, review, problem, instead, newest, change, edit } = useCard(chatId, confirmation);
  const card = useRef<HTMLFieldSetElement>(null);
  const chevron = useRef<HTMLButtonElement>(null);

  const answer = (given: Answer): void => {
    act('confirmation.answer', { chatId, id, answer: given });
    goToEnd();
  };
  const allow = async (save?: Offer): Promise<void> => {
    const fresh = await (newest ?? review);
    // A warning that the last keystroke raised has not been seen yet.
    if (fresh && warnings(fresh).every((text) => warnings(review).includes(text)))
      answer({ type: 'allow', input, fingerprint: fresh.fingerprint, save });
  };
  const skip = (): void => answer({ type: 'skip', instead });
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
      <div className="line">
        <IconButton
          ref={chevron}
          icon={editing ? 'chevron-down' : 'chevron-right'}
          label="Edit parameters"
          aria-expanded={editing}
          onClick={() => change({ editing: !editing })}
        />
        <h2>{question}</h2>
        {preview.kind === 'command' && (
          <small className="grow where">
            {preview.shell} · <Exact text={shortPath(preview.cwd)} />
          </small>
        )}
      </div>
      {explanation && !editing && <p className="muted explanation">{explanation}</p>}
      {editing && (
        <div className="parameter-form stack">
          <ParameterForm parameters={parameters} input={input} onChange={edit} />
        </div>
      )}
      {problem ? (
        <p role="alert" className="bad">
          {problem}
        </p>
      ) : (
        <>
          <PreviewView {...review} />
          <Reasons reasons={verdict.reasons} preview={textOf(preview)} />
        </>
      )}
      <div className="line wrap">
        <div className="split">
          <button
            type="button"
            className="button primary"
            disabled={problem !== undefined}
            // The second half of a double click would land on the next card.
            onClick={({ detail }) => detail < 2 && void allow()}
          >
            Allow <kbd aria-hidden>{withModifier('↵')}</kbd>
          </button>
          <AllowOptions offers={offers} disabled={problem !== undefined} onAllow={(save) => void allow(save)} />
        </div>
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
  return preview.kind === 'file' ? preview.path : preview.text;
}

function PreviewView({ preview, verdict }: Review): ReactNode {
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

function AllowOptions({
  offers,
  disabled,
  onAllow,
}: {
  offers: Offer[];
  disabled: boolean;
  onAllow: (save?: Offer) => void;
}): ReactNode {
  const trigger = (
    <button type="button" className="button primary" aria-label="Allow options" disabled={disabled}>
      <Icon name="chevron-down" />
    </button>
  );
  return (
    <Dropdown trigger={trigger}>
      <Menu.Item onClick={() => onAllow()}>
        <span>Allow once {offers.length === 0 && <small>No saved approval could cover this call</small>}</span>
      </Menu.Item>
      {[...Map.groupBy(offers, ({ approval }) => JSON.stringify(approval))].map(([key, group]) => (
        <Menu.Group key={key}>
          <Menu.Separator />
          {group.map((offer) => (
            <Menu.Item key={offer.scope} onClick={() => onAllow(offer)}>
              <span>
                Allow {scopeWords[offer.scope]}{' '}
                <small>
                  <ApprovalText {...offer} />
                </small>
              </span>
            </Menu.Item>
          ))}
        </Menu.Group>
      ))}
    </Dropdown>
  );
}
