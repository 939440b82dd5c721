import { type ReactNode, useRef } from 'react';
import type { Offer } from '../../preload/contract/permissions.ts';
import { counted, HIDDEN, visible } from '../../preload/contract/text.ts';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { AllowButton } from './allow-button.tsx';
import { Picture, TextBox } from './content.tsx';
import { HiddenPassages } from './hidden-passages.tsx';
import { Reasons } from './reasons.tsx';
import { SubagentNote } from './subagent-note.tsx';
import { useAllowKey } from './use-allow-key.ts';
import { type InquiryProps, useInquiry } from './use-inquiry.ts';

export function ResponseCard({ chatId, inquiry }: InquiryProps<'response'>): ReactNode {
  const { id, from, text, images, rest, hidden: passages = [], verdict, offers } = inquiry;
  const { edit, problem, change, reply } = useInquiry(chatId, id);
  const card = useRef<HTMLFieldSetElement>(null);
  const unedited = { text, images: images.map((_, index) => index) };
  const isEdited = edit !== undefined && (edit.text !== text || edit.images.length < images.length);
  const allow = (save?: Offer): void => reply({ type: 'accept', edit: isEdited ? edit : undefined, save });
  useAllowKey(card, allow);
  const hidden = edit?.text.replaceAll('\r\n', '\n').match(HIDDEN)?.length;

  return (
    <fieldset ref={card} className="notice asking card inquiry response stack" aria-label="Review response">
      <h2>Let the model see this response from {visible(from)}?</h2>
      <SubagentNote />
      <div className="whole stack">
        {edit ? (
          <textarea
            // Esc in a form does not stop the turn, which would lose the response.
            className="input mono parameter-form"
            aria-label="Response"
            value={edit.text}
            onChange={({ target }) => change({ edit: { ...edit, text: target.value } })}
          />
        ) : (
          <TextBox text={text} />
        )}
      </div>
      {edit && hidden && (
        <p className="line amber">
          <Icon name="warning" /> It holds {counted(hidden, 'invisible character')}.
          <button
            type="button"
            className="link"
            onClick={() => change({ edit: { ...edit, text: edit.text.replace(HIDDEN, '') } })}
          >
            Remove them
          </button>
        </p>
      )}
      <HiddenPassages
        passages={passages.filter((passage) => !text.includes(passage) || (edit?.text ?? text).includes(passage))}
        text={edit?.text ?? text}
        onChange={(changed) => change({ edit: { ...(edit ?? unedited), text: changed } })}
      />
      {images.map((image, index) => (
        <div key={index} className="line">
          {edit && (
            <input
              type="checkbox"
              aria-label={`Pass on image ${index + 1}`}
              checked={edit.images.includes(index)}
              onChange={() =>
                change({ edit: { ...edit, images: [...new Set(edit.images).symmetricDifference(new Set([index]))] } })
              }
            />
          )}
          <Picture image={image} name={`Image ${index + 1}`} />
        </div>
      ))}
      {rest && !isEdited && (
        <details>
          <summary>
            The model can then also read the {counted(rest.length, 'character')} that were cut. An edit drops them.
          </summary>
          <TextBox text={rest.start.length < rest.length ? `${rest.start}\n[The rest is not shown.]` : rest.start} />
        </details>
      )}
      <Reasons reasons={verdict.reasons} preview={from} />
      <Problem text={problem} />
      <div className="line wrap">
        <AllowButton offers={offers} onAllow={allow} />
        <button type="button" className="button" onClick={() => change({ edit: edit ? undefined : unedited })}>
          {edit ? 'Discard edit' : 'Edit'}
        </button>
        <button type="button" className="button" onClick={() => reply({ type: 'decline' })}>
          Withhold
        </button>
      </div>
    </fieldset>
  );
}
