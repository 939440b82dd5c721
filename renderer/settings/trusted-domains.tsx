import { type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../preload/contract/errors.ts';
import { request } from '../state/bridge.ts';
import { useUi } from '../state/ui.ts';
import { Problem } from '../ui/problem.tsx';
import { GrantRows, useGrants } from './grants.tsx';
import { Section } from './parts.tsx';

export function TrustedDomains(): ReactNode {
  const domains = useGrants().value?.flatMap(({ grants }) => grants.filter(({ kind }) => kind === 'domain'));
  const [text, setText] = useState('');
  const [refusal, setRefusal] = useState<string>();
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
    setRefusal(undefined);
  };
  return (
    <Section
      title="Trusted domains"
      about="Requests to these are sent unasked, unless a rule above says to ask. You still review their responses."
    >
      <form
        className="line"
        onSubmit={(event) => {
          event.preventDefault();
          add().catch((error: unknown) => setRefusal(messageOf(error)));
        }}
      >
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
      </form>
      <Problem text={refusal} />
      <GrantRows grants={domains ?? []} />
    </Section>
  );
}
