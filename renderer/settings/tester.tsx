import { type ReactNode, useEffect, useState } from 'react';
import type { TestSubject } from '../../preload/contract/settings-screen.ts';
import { Reasons } from '../chat/reasons.tsx';
import { useApp } from '../state/app.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { Section } from './parts.tsx';

const TYPING_PAUSE_MS = 120;

const words: Record<TestSubject, [title: string, example: string, never: string]> = {
  command: ['Test a command', 'git status && npm test', 'run'],
  url: ['Test a URL', 'https://example.com/docs', 'sent'],
  path: ['Test a path', 'src/index.ts', 'read or written'],
};

/** The gate's verdict on what is typed, which follows every change of the rules. */
export function Tester({ subject }: { subject: TestSubject }): ReactNode {
  const [title, example, never] = words[subject];
  const [typed, setTyped] = useState('');
  const [text, setText] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <Section title={title} keywords="tester" about={`What a new chat in this folder would do. Nothing is ${never}.`}>
      <textarea
        className="input mono"
        aria-label={title}
        placeholder={example}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && event.preventDefault()}
      />
      <output className="verdicts" aria-label="Verdict" aria-busy={text !== typed.trim()}>
        {text && <Verdicts subject={subject} text={text} />}
      </output>
    </Section>
  );
}

function Verdicts({ subject, text }: { subject: TestSubject; text: string }): ReactNode {
  const revision = useApp((app) => `${app.settings.revision} ${app.grantsRevision}`);
  const { value, error } = useAnswer('settings.test', { subject, text, revision });
  if (!value) return <p className={error ? 'bad' : 'muted'}>{error ?? 'Checking…'}</p>;
  return value.map(({ step, refusal, verdict: { decision, reasons } }) => (
    <div key={step}>
      {refusal ? (
        <>
          <strong className="bad">{step} is refused</strong>
          <p>Its tool is off: {refusal}</p>
        </>
      ) : (
        <>
          <strong className={decision === 'ask' ? 'amber' : 'good'}>
            {step} {{ allow: 'is allowed', sandbox: 'runs in the sandbox', ask: 'asks' }[decision]}
          </strong>
          <Reasons reasons={reasons} preview={text} />
        </>
      )}
    </div>
  ));
}
