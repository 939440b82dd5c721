import './app.css';
import { Tabs } from '@base-ui/react/tabs';
import { type ReactNode } from 'react';
import { ChatPanel } from './chat/chat-panel.tsx';
import { PaletteHost } from './palette/palette-host.tsx';
import { Banners } from './settings/banners.tsx';
import { Sidebar } from './sidebar/sidebar.tsx';
import { useApp } from './state/app.ts';
import { runCommand } from './state/commands.ts';
import { type Tab, useUi } from './state/ui.ts';
import { Icon, IconButton, WaitingMark } from './ui/icon.tsx';
import { onDemand } from './ui/on-demand.tsx';

const TerminalsPanel = onDemand(async () => (await import('./terminals/terminals-panel.tsx')).TerminalsPanel);
const SettingsPanel = onDemand(async () => (await import('./settings/settings-panel.tsx')).SettingsPanel);
const ToolSetsDialog = onDemand(async () => (await import('./tool-sets/tool-sets-dialog.tsx')).ToolSetsDialog);

const ExtensionQuestions = onDemand(async () => (await import('./extensions/questions.tsx')).ExtensionQuestions);

export function App(): ReactNode {
  const tab = useUi((ui) => ui.tab);
  const sidebar = useUi((ui) => ui.sidebar);
  const toolSets = useUi((ui) => ui.toolSets);
  const docked = useUi((ui) => ui.docked && ui.tab === 'chat');
  const waiting = useApp(({ waitingFolders }) => waitingFolders.length > 0) && tab !== 'chat';
  return (
    <div className="app">
      {sidebar && <Sidebar />}
      <Tabs.Root render={<main />} value={tab} onValueChange={(next: Tab) => useUi.setState({ tab: next })}>
        <header className="bar">
          <IconButton
            icon="layout-sidebar-left"
            label="Show or hide chats"
            onClick={() => runCommand('toggle-sidebar')}
          />
          <Tabs.List className="tabs" aria-label="Views" activateOnFocus>
            <Tabs.Tab value="chat" title={waiting ? 'A chat is waiting for you' : undefined}>
              <Icon name="comment-discussion" /> Chat {waiting && <WaitingMark />}
            </Tabs.Tab>
            <Tabs.Tab value="terminals">
              <Icon name="terminal" /> Terminals <TerminalCount />
            </Tabs.Tab>
            <Tabs.Tab value="settings">
              <Icon name="settings-gear" /> Settings
            </Tabs.Tab>
          </Tabs.List>
          <IconButton
            icon={docked ? 'layout-sidebar-right' : 'layout-sidebar-right-off'}
            label="Dock beside the chat"
            aria-pressed={docked}
            onClick={() => runCommand('toggle-dock')}
          />
        </header>
        <Banners />
        <Tabs.Panel value="chat" className="panel" tabIndex={-1} keepMounted>
          <ChatPanel />
        </Tabs.Panel>
        <Tabs.Panel value="terminals" className="panel" tabIndex={-1}>
          {tab === 'terminals' && <TerminalsPanel />}
        </Tabs.Panel>
        <Tabs.Panel value="settings" className="panel" tabIndex={-1}>
          <SettingsPanel />
        </Tabs.Panel>
      </Tabs.Root>
      {docked && (
        <aside className="dock" aria-label="Docked terminals">
          <TerminalsPanel docked />
        </aside>
      )}
      {toolSets && <ToolSetsDialog {...toolSets} onClose={() => useUi.setState({ toolSets: null })} />}
      <PaletteHost />
      <Errors />
    </div>
  );
}

function TerminalCount(): ReactNode {
  const count = useApp(({ terminals }) => terminals.length);
  return count > 0 && <small aria-hidden>{count}</small>;
}

function Errors(): ReactNode {
  const errors = useUi((ui) => ui.errors);
  const questions = useApp(({ extensions }) => extensions.questions);
  return (
    <div className="toasts">
      {questions.length > 0 && <ExtensionQuestions questions={questions} />}
      {errors.map((error) => (
        <div key={error} role="alert" className="popup">
          <Icon name="error" className="bad" />
          <p>{error}</p>
          <IconButton
            icon="close"
            label="Dismiss"
            onClick={() => useUi.setState({ errors: errors.filter((other) => other !== error) })}
          />
        </div>
      ))}
    </div>
  );
}
