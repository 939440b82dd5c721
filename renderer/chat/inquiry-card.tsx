import { Fragment, type KeyboardEvent, type ReactNode } from 'react';
import type { Parameter, ToolInput } from '../../preload/contract/permissions.ts';
import type { OpenInquiry } from '../../preload/contract/questions.ts';
import { counted, visible } from '../../preload/contract/text.ts';
import { Problem } from '../ui/problem.tsx';
import { Address } from './address.tsx';
import { ContentView } from './content.tsx';
import { ParameterForm } from './parameter-form.tsx';
import { ResponseCard } from './response-card.tsx';
import { SubagentNote } from './subagent-note.tsx';
import { type InquiryProps, useInquiry } from './use-inquiry.ts';

export function InquiryCard({ chatId, inquiry }: { chatId: string; inquiry: OpenInquiry }): ReactNode {
  switch (inquiry.kind) {
    case 'response':
      return <ResponseCard chatId={chatId} inquiry={inquiry} />;
    case 'form':
      return <FormCard chatId={chatId} inquiry={inquiry} />;
    case 'link':
      return <LinkCard chatId={chatId} inquiry={inquiry} />;
    case 'sample':
      return <SampleCard chatId={chatId} inquiry={inquiry} />;
  }
}

interface FrameProps extends InquiryProps<'form' | 'link' | 'sample'> {
  name: string;
  /** What follows the server's name in the title. */
  wants: string;
  yes: string;
  values?: ToolInput;
  children: ReactNode;
}

function Frame({ chatId, inquiry: { id, from }, name, wants, yes, values, children }: FrameProps): ReactNode {
  const { problem, reply } = useInquiry(chatId, id);
  return (
    <fieldset className="notice asking card inquiry stack" aria-label={name}>
      <h2>
        The server {visible(from)} {wants}
      </h2>
      <SubagentNote />
      {children}
      <Problem text={problem} />
      <div className="line wrap">
        <button
          type="button"
          className="button primary"
          // The second half of a double click on the card before would land here.
          onClick={({ detail }) => detail < 2 && reply({ type: 'accept', values })}
        >
          {yes}
        </button>
        <button type="button" className="button" onClick={() => reply({ type: 'decline' })}>
          Decline
        </button>
      </div>
    </fieldset>
  );
}

/** A box that is not ticked answers a required question with no. */
function defaultsOf(parameters: readonly Parameter[]): ToolInput {
  return Object.fromEntries(
    parameters
      .map(({ name, type, required, default: given }) => [
        name,
        given ?? (required && type === 'boolean' ? false : undefined),
      ])
      .filter(([, value]) => value !== undefined),
  ) as ToolInput;
}

function FormCard(props: InquiryProps<'form'>): ReactNode {
  const { id, message, parameters } = props.inquiry;
  const { values = defaultsOf(parameters), change, reply } = useInquiry(props.chatId, id);
  const submitOnEnter = (event: KeyboardEvent): void => {
    const inText = (event.target as Element).matches('input:not([type=checkbox]), textarea');
    if (!inText || event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!event.repeat) reply({ type: 'accept', values });
  };
  return (
    <Frame {...props} name="Question from a server" wants="asks you" yes="Submit" values={values}>
      <p className="said">{visible(message)}</p>
      <div role="presentation" className="parameter-form stack" onKeyDown={submitOnEnter}>
        <ParameterForm
          parameters={parameters}
          input={values}
          onChange={(changed) => change({ values: changed, problem: undefined })}
        />
      </div>
      <small>Your answers go to the server. Enter no passwords or keys here.</small>
    </Frame>
  );
}

function LinkCard(props: InquiryProps<'link'>): ReactNode {
  const { message, url } = props.inquiry;
  const { host } = new URL(url);
  return (
    <Frame {...props} name="Open a link" wants={`wants you to open a page on ${host}`} yes="Open in browser">
      <p className="said">{visible(message)}</p>
      <Address url={url} />
    </Frame>
  );
}

function SampleCard(props: InquiryProps<'sample'>): ReactNode {
  const { model, maxTokens, messages } = props.inquiry;
  return (
    <Frame {...props} name="Request to the model" wants="wants to ask the model" yes="Allow">
      {messages.map(({ role, content }, index) => (
        <Fragment key={index}>
          <small className="role">{role}</small>
          <ContentView content={content} />
        </Fragment>
      ))}
      <small>
        {model} gets only these messages. Its reply, of up to {counted(maxTokens, 'token')}, goes to the server.
      </small>
    </Frame>
  );
}
