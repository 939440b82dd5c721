import { Menu } from '@base-ui/react/menu';
import { memo, type ReactNode, useState } from 'react';
import type { Level } from '../../preload/contract/permissions.ts';
import { counted } from '../../preload/contract/text.ts';
import { customAgentName, providerOf } from '../../preload/contract/tools.ts';
import { ALLOW_ALL_WARNING } from '../settings/banners.tsx';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { useCatalog } from '../state/catalog.ts';
import { configureChat, useOptions } from '../state/chat.ts';
import { isOn } from '../state/ticks.ts';
import { configureTools, messageBox, setUpModels } from '../state/ui.ts';
import { Icon } from '../ui/icon.tsx';
import { Picker } from '../ui/menu.tsx';
import { Question } from '../ui/question.tsx';

export const Pickers = memo(function Pickers(): ReactNode {
  const { models, defaultModel } = useApp((app) => app.settings);
  const { agent, model, level } = useOptions();
  const ofAgent = useApp(({ customizations }) => customizations.agents.find(({ id }) => id === agent)?.model);
  return (
    <>
      <AgentPicker agent={agent} picked={model} />
      <Picker
        finalFocus={messageBox}
        label="Model"
        command="switch-model"
        value={model || ofAgent || defaultModel}
        onChange={(value) => configureChat({ model: value })}
        choices={models.map((value) => ({
          value,
          label: value.replace(/^.*[\\/](?=.+\.gguf$)|^[^/]*\//i, ''),
          detail: providerOf(value),
        }))}
      >
        {models.length > 0 && <Menu.Separator />}
        <Menu.Item onClick={setUpModels}>
          <Icon name="add" /> Set up models
        </Menu.Item>
      </Picker>
      <ToolsButton />
      <LevelPicker level={level} />
    </>
  );
});

function AgentPicker({ agent, picked }: { agent: string; picked: string }): ReactNode {
  const enabled = useApp((app) => app.settings.agentEnabled);
  const { agents, revision } = useApp((app) => app.customizations);
  const unlisted = agents.some(({ id }) => id === agent) ? undefined : customAgentName(agent);
  // Before the first revision, the files have not been read.
  const gone = unlisted !== undefined && revision > 0;
  const choose = (value: string): void => {
    const { model, inWorkspace } = agents.find(({ id }) => id === value) ?? {};
    // A workspace's agent does not take the chat away from the provider that the user picked.
    const hasModel = model && (!inWorkspace || providerOf(model) === providerOf(picked));
    if (value !== agent) configureChat({ agent: value, tools: null, ...(hasModel && { model: '' }) });
  };
  return (
    <Picker
      finalFocus={messageBox}
      label="Agent"
      command="switch-agent"
      icon={gone && <Icon name="warning" className="bad" />}
      value={agent === 'agent' && !enabled ? 'ask' : agent}
      onChange={choose}
      choices={[
        {
          value: 'agent',
          label: 'Agent',
          detail: enabled ? 'Reads, edits and runs commands' : 'Turned off by chat.agent.enabled',
          disabled: !enabled,
        },
        { value: 'ask', label: 'Ask', detail: 'Only reads' },
        ...agents.map(({ id, name, description }) => ({ value: id, label: name, detail: description })),
        ...(unlisted === undefined
          ? []
          : [
              {
                value: agent,
                label: gone ? `${unlisted} (missing)` : unlisted,
                detail: gone ? 'Its file is gone. Restore it, or choose another agent.' : '',
                disabled: true,
              },
            ]),
      ]}
    />
  );
}

function ToolsButton(): ReactNode {
  const { tools: choice } = useOptions();
  const count = useCatalog(choice !== null).catalog?.tools.filter((tool) => isOn(tool, choice)).length;
  return (
    <button
      type="button"
      className="quiet"
      aria-label="Configure tools"
      title={count === undefined ? 'Configure tools' : `${counted(count, 'tool')} enabled`}
      aria-haspopup="dialog"
      onClick={configureTools}
    >
      <Icon name="tools" />
      <span className="tool-count" data-count={count?.toLocaleString('en')}>
        Tools
      </span>
    </button>
  );
}

function LevelPicker({ level }: { level: Level }): ReactNode {
  const mode = useApp((app) => app.settings.allowAll);
  const warned = useApp((app) => app.acknowledged.includes('allowAllWarning'));
  const [warning, setWarning] = useState(false);
  const sandbox = useApp((app) => app.settings.sandbox);
  const own = ({ everywhere: 'all', forbidden: 'ask', 'per-chat': level } as const)[mode];
  const inForce = own === 'ask' && sandbox.on ? 'sandbox' : own;
  const choose = (value: typeof inForce): void => {
    if (value === 'all') return warned ? configureChat({ level: value }) : setWarning(true);
    if (sandbox.on !== (value === 'sandbox')) act('sandbox.choose', !sandbox.on);
    configureChat({ level: 'ask' });
  };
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
        command="switch-level"
        icon={<Icon name={({ ask: 'shield', sandbox: 'lock', all: 'warning' } as const)[inForce]} />}
        value={inForce}
        onChange={choose}
        choices={[
          {
            value: 'ask',
            label: 'Ask first',
            detail: 'Rules and saved approvals decide',
            disabled: mode === 'everywhere' || (sandbox.locked && sandbox.on),
          },
          {
            value: 'sandbox',
            label: 'Sandbox',
            detail: sandbox.locked
              ? 'Set by your organisation’s policy'
              : 'Commands run contained and unasked, in this workspace',
            disabled: mode === 'everywhere' || (sandbox.locked && !sandbox.on),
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
