import './chat.css';
import { type ReactNode } from 'react';
import { useApp } from '../state/app.ts';
import { useChat } from '../state/chat.ts';
import { useUi } from '../state/ui.ts';
import { onDemand } from '../ui/on-demand.tsx';
import { Composer } from './composer.tsx';
import { Conversation } from './conversation.tsx';
import { CustomizationBanner } from './customization-banner.tsx';

const ModelSetup = onDemand(async () => (await import('../settings/model-setup.tsx')).ModelSetup);

export function ChatPanel(): ReactNode {
  const id = useChat((chat) => chat.id);
  const workspace = useApp((app) => app.workspace);
  const asked = useUi((ui) => ui.settingUpModels);
  const needed = useApp(
    ({ settings, acknowledged }) => settings.models.length === 0 && !acknowledged.includes('skippedSetup'),
  );
  if (asked || (needed && !id)) {
    return <ModelSetup />;
  }
  return (
    <>
      <CustomizationBanner key={`files of ${workspace}`} />
      <Conversation key={id} />
      <Composer />
    </>
  );
}
