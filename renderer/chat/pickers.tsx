import { Menu } from '@base-ui/react/menu';
import { memo, type ReactNode, useState } from 'react';
import type { Level } from '../../preload/contract/permissions.ts';
import { ALLOW_ALL_WARNING } from '../settings/banners.tsx';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { configureChat, useChat, useSummary } from '../state/chat.ts';
import { messageBox, setUpModels } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { Picker } from '../ui/menu.tsx';
import { Question } from '../ui/question.tsx';

export const Pickers = memo(function Pickers(): ReactNode {
  const { models, defaultModel, agentEnabled } = useApp((app) => app.settings);
  const ofNewChat = useChat((chat) => chat.options);
  const { agent, model, level } = useSummary() ?? ofNewChat;
  return (
    <>
      <Picker
        finalFocus={messageBox}
        label="Agent"
        value={agentEnabled ? agent : 'ask'}
        onChange={(value) => configureChat({ agent: value })}
        choices={[
          {
            value: 'agent',
            label: 'Agent',
            detail: agentEnabled ? 'Reads, edits and runs commands' : 'Turned off by chat.agent.enabled',
            disabled: !agentEnabled,
          },
          { value: 'ask', label: 'Ask', detail: 'Only reads' },
        ]}
      />
      <Picker
        finalFocus={messageBox}
        label="Model"
        value={model || defaultModel}
        onChange={(value) => configureChat({ model: value })}
        choices={models.map((value) => ({
          value,
          label: value.slice(value.indexOf('/') + 1),
          detail: value.split('/', 1)[0],
        }))}
      >
        {models.length > 0 && <Menu.Separator />}
        <Menu.Item onClick={setUpModels}>
          <Icon name="add" /> Set up models
        </Menu.Item>
      </Picker>
      <LevelPicker level={level} />
    </>
  );
});

function LevelPicker({ level }: { level: Level }): ReactNode {
  const mode = useApp((app) => app.settings.allowAll);
  const warned = useApp((app) => app.acknowledged.includes('allowAllWarning'));
  const [warning, setWarning] = useState(false);
  const inForce = ({ everywhere: 'all', forbidden: 'ask', 'per-chat': level } as const)[mode];
  const allowAll = {
    everywhere: 'On in every chat, by chat.tools.global.autoApprove',
    forbidden: 'Forbidden by your organisation’s policy',
    'per-chat': 'Runs everything unasked, in this chat',
  }[mode];
  return (
    <>
      <Picker
        finalFocus={messageBox}
        label="Permissions"
        icon={<Icon name={inForce === 'all' ? 'warning' : 'shield'} />}
        value={inForce}
        onChange={(value) => (value === 'all' && !warned ? setWarning(true) : configureChat({ level: value }))}
        choices={[
          {
            value: 'ask',
            label: 'Ask first',
            detail: 'Rules and saved approvals decide',
            disabled: mode === 'everywhere',
          },
          { value: 'all', label: 'Allow all', detail: allowAll, disabled: mode !== 'per-chat' },
        ]}
      />
      {warning && (
        <Question
          title="Allow everything in this chat?"
          action="Allow all"
          onClose={() => setWarning(false)}
          onYes={() => {
            act('app.acknowledge', 'allowAllWarning');
            configureChat({ level: 'all' });
          }}
        >
          {ALLOW_ALL_WARNING}
        </Question>
      )}
    </>
  );
}
