import { type ReactNode, useRef, useState } from 'react';
import { counted, visible } from '../../preload/contract/text.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { Question } from '../ui/question.tsx';
import { Rows, Section } from './parts.tsx';
import { useFinder } from './search.ts';

export function Providers(): ReactNode {
  return (
    <Section title="Providers" keywords="chat.providers remove api key">
      <ProviderRows />
    </Section>
  );
}

function ProviderRows(): ReactNode {
  const providers = useApp((app) => app.settings.providers);
  const found = useFinder();
  const [removing, setRemoving] = useState<string>();
  const afterwards = useRef<HTMLElement>(null);
  return (
    <>
      {providers.length === 0 && found() && <p className="vacant">None is set up.</p>}
      <Rows items={providers.filter(({ name, type }) => found(name, type))}>
        {({ name, type, models }) => (
          <li key={name} className="line grant" data-found>
            <p className="grow">
              {visible(name)} <small>{`${type}, ${counted(models.length, 'model')}`}</small>
            </p>
            <button
              type="button"
              className="quiet"
              aria-label={`Remove ${name}`}
              onClick={({ currentTarget }) => {
                afterwards.current = currentTarget;
                setRemoving(name);
              }}
            >
              Remove
            </button>
          </li>
        )}
      </Rows>
      {removing !== undefined && (
        <Question
          title={`Remove ${visible(removing)}?`}
          action="Remove"
          finalFocus={afterwards}
          onClose={() => setRemoving(undefined)}
          onYes={() => {
            afterwards.current = afterwards.current?.closest('section')?.querySelector('h2') ?? null;
            act('settings.removeProvider', removing);
          }}
        >
          It leaves your settings, and Belay forgets its stored key. Chats that used it stay, and need another model to
          go on.
        </Question>
      )}
    </>
  );
}
