import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ProviderOffer } from '../../preload/contract/models.ts';
import { useChatKey } from '../chat/use-chat-key.ts';
import { BuiltInSetup } from '../models/built-in-setup.tsx';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useUi } from '../state/ui.ts';
import { Icon, Spinner } from '../ui/icon.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { ProviderForm } from './provider-form.tsx';

function otherServer(taken: readonly { name: string }[]): ProviderOffer {
  const names = new Set(taken.map(({ name }) => name));
  let name = 'custom';
  for (let number = 2; names.has(name); number++) name = `custom-${number}`;
  return { name, label: 'Another OpenAI-compatible server', type: 'openai-compatible', baseUrl: '' };
}

const BUILT_IN_LABEL = 'Run a model on this computer';

const close = (): void => useUi.setState({ settingUpModels: false });

export function ModelSetup(): ReactNode {
  const hasModel = useApp((app) => app.settings.models.length > 0);
  const [chosen, setChosen] = useState<ProviderOffer | 'built-in'>();
  const hosted = useAnswer('models.offers', undefined).value;
  // The list is still filling, so its heading takes the keyboard.
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (typeof chosen !== 'object') heading.current?.focus();
  }, [chosen]);
  useChatKey((event) => hasModel && event.key === 'Escape', close);
  const leave = (): void => {
    if (!hasModel) act('app.acknowledge', 'skippedSetup');
    close();
  };
  return (
    <div className="page">
      <div className="column stack setup">
        <h1 ref={heading} tabIndex={-1}>
          {chosen === 'built-in' ? BUILT_IN_LABEL : (chosen?.label ?? 'Set up a model')}
        </h1>
        {chosen === 'built-in' ? (
          <BuiltInSetup onBack={() => setChosen(undefined)} onSaved={close} />
        ) : chosen ? (
          <ProviderForm
            offer={chosen}
            hasKeychain={hosted?.hasKeychain ?? false}
            onBack={() => setChosen(undefined)}
            onSaved={close}
          />
        ) : (
          <>
            <Providers hosted={hosted?.offers ?? []} onChoose={setChosen} />
            <div>
              <button type="button" className="button" onClick={leave}>
                {hasModel ? 'Cancel' : 'Skip for now'}
              </button>
            </div>
          </>
        )}
      </div>
    </div>
  );
}

function Providers({
  hosted,
  onChoose,
}: {
  hosted: ProviderOffer[];
  onChoose: (offer: ProviderOffer | 'built-in') => void;
}): ReactNode {
  const saved = useApp((app) => app.settings.providers);
  const { value: local, error } = useAnswer('models.findLocal', undefined);
  const isNew = (offer: ProviderOffer): boolean => !saved.some(({ name }) => name === offer.name);
  const item = (offer: ProviderOffer, icon: string, note?: string): ReactNode => (
    <li key={offer.name + offer.label} className="item">
      <button type="button" onClick={() => onChoose(offer)}>
        <Icon name={icon} /> <span className="grow">{offer.label}</span> <small className="clip">{note}</small>
      </button>
    </li>
  );
  return (
    <>
      <ul className="plain listing">
        {saved.map(({ name, type, baseUrl }) => {
          if (type === 'built-in') return null;
          const usual = hosted.find((offer) => offer.type === type && !offer.preset && !baseUrl);
          return item(
            { baseUrl: baseUrl ?? '', ...usual, name, type, label: name },
            'check',
            'Set up. Change its key or models',
          );
        })}
        <li className="item">
          <button type="button" onClick={() => onChoose('built-in')}>
            <Icon name="chip" /> <span className="grow">{BUILT_IN_LABEL}</span>{' '}
            <small className="clip">Needs no key</small>
          </button>
        </li>
        {hosted
          .filter(isNew)
          .map((offer) => item(offer, 'cloud', offer.keyVariable && `Key found in ${offer.keyVariable}`))}
        {local?.filter(isNew).map((offer) => item(offer, 'vm-running', `Running at ${offer.baseUrl}`))}
        {item(otherServer(saved), 'server')}
      </ul>
      {!local && !error && (
        <p className="line muted">
          <Spinner /> Looking for Ollama, LM Studio and llama.cpp on this computer
        </p>
      )}
      {local?.length === 0 && (
        <p className="muted">No Ollama, LM Studio or llama.cpp server is running on this computer.</p>
      )}
    </>
  );
}
