import type { ReactNode } from 'react';
import type { Control } from '../../preload/contract/settings-screen.ts';
import { useApp } from '../state/app.ts';
import { setUpModels } from '../state/ui.ts';
import { Group, Singles, Tables, useGroup } from './group.tsx';
import { Providers } from './providers.tsx';

export function GeneralPage(): ReactNode {
  const models = useApp((app) => app.settings.models);
  const control: Control = {
    type: 'choice',
    choices: [
      { value: '', label: models.length > 0 ? 'The first one' : 'None is set up' },
      ...models.map((value) => ({ value, label: value })),
    ],
  };
  const ofModels = useGroup('models').map((each) => (each.key === 'chat.model' ? { ...each, control } : each));
  const setUp = (
    <button type="button" className="button" onClick={setUpModels}>
      Set up models
    </button>
  );
  return (
    <>
      <Singles of={ofModels} title="Models" action={setUp} />
      <Providers />
      <Group group="appearance" title="Window" />
      <Group group="terminal" title="Terminal" />
      <Group group="agent" title="Agent" />
      <Group group="other" title="Other" />
      <Tables of={ofModels} />
    </>
  );
}

export function InstructionsPage(): ReactNode {
  return <Group group="instructions" title="What the model reads" />;
}
