import { type ReactNode, useEffect, useRef, useState } from 'react';
import { request } from '../state/bridge.ts';
import { useUi } from '../state/ui.ts';
import { Form } from '../ui/form.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { GrantRows, useGrants } from './grants.tsx';
import { Section } from './parts.tsx';

export function TrustedDomains(): ReactNode {
  const domains = useGrants().value?.flatMap(({ grants }) => grants.filter(({ kind }) => kind === 'domain'));
  const [text, setText] = useState('');
  const { problem, attempt } = useAttempt();
  const box = useRef<HTMLInputElement>(null);
  const wanted = useUi((ui) => ui.settingsSpot === 'trusted-domains');
  useEffect(() => {
    if (!wanted) return;
    box.current?.focus();
    useUi.setState({ settingsSpot: null });
  }, [wanted]);
  const add = async (): Promise<void> => {
    await request('trustedDomains.add', text);
    setText('');
  };
  return (
    <Section
      title="Trusted domains"
      about="Requests to these are sent unasked, unless a rule above says to ask. You still review their responses."
    >
      <Form className="line" onSubmit={() => attempt(add)}>
        <input
          ref={box}
          className="input mono"
          aria-label="Domain to trust"
          placeholder="*.example.com"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button type="submit" className="button">
          Trust
        </button>
      </Form>
      <Problem text={problem} />
      <GrantRows grants={domains ?? []} />
    </Section>
  );
}
