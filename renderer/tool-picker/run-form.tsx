import '../chat/cards.css';
import { type FormEvent, type KeyboardEvent, type ReactNode, useState } from 'react';
import type { Parameter, ToolInput } from '../../preload/contract/permissions.ts';
import { visible } from '../../preload/contract/text.ts';
import type { ListedTool } from '../../preload/contract/tools.ts';
import { ParameterForm } from '../chat/parameter-form.tsx';
import { runByHand } from '../state/chat.ts';
import { holdsModifier, withModifier } from '../state/commands.ts';
import { focusFirstField } from '../ui/focus.ts';
import { Spinner } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

/** By tool, until Belay quits, so that a call is quickly tried again with a change. */
const lastInputs = new Map<string, ToolInput>();

interface Props {
  tool: ListedTool;
  onBack: () => void;
  onStarted: () => void;
}

export function RunForm(props: Props): ReactNode {
  const { value, error } = useAnswer('tools.describe', props.tool.name);
  if (value) return <Form {...props} {...value} />;
  return (
    <div className="line">
      <div className="grow">{error ? <Problem text={error} /> : <Spinner />}</div>
      <button type="button" className="button" onClick={props.onBack}>
        Back
      </button>
    </div>
  );
}

function Form({
  tool,
  description,
  parameters,
  onBack,
  onStarted,
}: Props & { description: string; parameters: Parameter[] }): ReactNode {
  const required = parameters.filter((parameter) => parameter.required);
  const [input, setInput] = useState<ToolInput>(
    () =>
      lastInputs.get(tool.id) ??
      // A box that is left alone shows a value all the same.
      Object.fromEntries(
        required.filter(({ type }) => type === 'boolean').map((box) => [box.name, box.default === true]),
      ),
  );
  const { busy, problem, attempt, forget } = useAttempt();

  const start = async (): Promise<void> => {
    const missing = required.filter(({ name }) => !Object.hasOwn(input, name)).map(({ name, title }) => title ?? name);
    if (missing.length > 0) throw new Error(`Fill in ${new Intl.ListFormat('en-GB').format(missing)}.`);
    await runByHand(tool.name, input);
    onStarted();
  };
  const run = (event: FormEvent | KeyboardEvent): void => {
    event.preventDefault();
    if (!busy) attempt(start);
  };
  const change = (next: ToolInput): void => {
    lastInputs.set(tool.id, next);
    setInput(next);
    forget();
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Enter alone breaks a field's line.
    <form
      ref={focusFirstField}
      className="run-form"
      aria-label={`Run ${tool.label}`}
      onSubmit={run}
      onKeyDown={(event) => event.key === 'Enter' && holdsModifier(event) && run(event)}
    >
      <div className="stack">
        <h3>
          Run <code>{visible(tool.label)}</code> by hand
        </h3>
        <p className="muted said">{visible(description)}</p>
        <ParameterForm parameters={parameters} input={input} onChange={change} />
      </div>
      <Problem text={problem} />
      <div className="line">
        <small className="grow">Your approval rules apply, and the result appears in the chat.</small>
        <button type="button" className="button" onClick={onBack}>
          Back
        </button>
        <button type="submit" className="button primary" aria-disabled={busy}>
          Run <kbd aria-hidden>{withModifier('↵')}</kbd>
        </button>
      </div>
    </form>
  );
}
