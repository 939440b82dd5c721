import './extensions.css';
import { type ReactNode, useCallback } from 'react';
import type { ExtensionReply, ExtensionsView } from '../../preload/contract/extensions.ts';
import { visible } from '../../preload/contract/text.ts';
import { act } from '../state/bridge.ts';
import { messageBox } from '../state/ui.ts';
import { Form } from '../ui/form.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';

type Shown = ExtensionsView['questions'][number];

const TONES = { error: 'bad', warning: 'amber' };

/** What extensions say and ask. */
export function ExtensionQuestions({ questions }: { questions: Shown[] }): ReactNode {
  return questions.map((question) => <QuestionForm key={question.id} question={question} />);
}

function QuestionForm({ question }: { question: Shown }): ReactNode {
  const { id, from, title, detail, severity, input, choices = [], pick } = question;
  const reply = (answer: ExtensionReply): void => {
    act('extensions.reply', { id, reply: answer });
    if (document.activeElement?.closest('.extension-question')) messageBox.current?.focus();
  };
  // It does not take the keyboard from someone who is writing.
  const focus = useCallback((form: HTMLFormElement | null): void => {
    const isWriting =
      document.activeElement?.matches('input, textarea') && !messageBox.current?.matches(':focus:placeholder-shown');
    if (!isWriting) form?.querySelector('input')?.focus();
  }, []);
  const submit = (values: FormData): void => {
    reply(input ? { text: values.get('text') as string } : { chosen: values.getAll('chosen').map(Number) });
  };
  return (
    <Form
      ref={focus}
      className="popup extension-question stack"
      aria-label={`From the extension ${from}`}
      onSubmit={submit}
      onCancel={() => reply(null)}
    >
      <div className="line">
        <Icon name={severity ?? 'extensions'} className={severity ? TONES[severity] : 'muted'} />
        <small className="grow clip">The extension {visible(from)}</small>
        <IconButton icon="close" label="Dismiss" onClick={() => reply(null)} />
      </div>
      <div role="alert" className="words stack">
        <p>{visible(title)}</p>
        {detail && <small>{visible(detail)}</small>}
      </div>
      {input && (
        <input
          name="text"
          className="input"
          type={input.password ? 'password' : 'text'}
          aria-label={title}
          placeholder={input.placeholder}
          defaultValue={input.value}
        />
      )}
      {pick && (
        <div className="words">
          {choices.map(({ label, description, picked }, index) => (
            <label key={index} className="line">
              <input
                name="chosen"
                value={index}
                type={pick === 'many' ? 'checkbox' : 'radio'}
                defaultChecked={pick === 'many' ? picked : index === 0}
              />
              <span className="clip">{visible(label)}</span>{' '}
              <small className="grow clip">{visible(description ?? '')}</small>
            </label>
          ))}
        </div>
      )}
      {(input || question.choices) && (
        <div className="line wrap">
          {input || pick ? (
            <button type="submit" className="button primary">
              Submit
            </button>
          ) : (
            choices.map(({ label }, index) => (
              <button key={index} type="button" className="button" onClick={() => reply({ chosen: [index] })}>
                {visible(label)}
              </button>
            ))
          )}
        </div>
      )}
    </Form>
  );
}
