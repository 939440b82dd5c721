import { type ComponentType } from 'react';
import { SandboxPage } from '../sandbox/sandbox-page.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { ApprovalsPage } from './approvals-page.tsx';
import { GeneralPage, InstructionsPage } from './general-page.tsx';
import { PolicyPage, WorkspacePage } from './layer-pages.tsx';
import { FileRulesPage, TerminalRulesPage, UrlRulesPage } from './rule-pages.tsx';
import { ToolsPage } from './tools-page.tsx';

const ServersPage = onDemand(async () => (await import('../servers/servers-page.tsx')).ServersPage);
const ImportPage = onDemand(async () => (await import('../import/import-page.tsx')).ImportPage);
const ActivityPage = onDemand(async () => (await import('../activity/activity-page.tsx')).ActivityPage);
const ExtensionsPage = onDemand(async () => (await import('../extensions/extensions-page.tsx')).ExtensionsPage);

interface Entry {
  label: string;
  /** A codicon. */
  icon: string;
  Page: ComponentType;
  /** For a page that does not filter itself: a search for these words leads to it. */
  keywords?: string;
}

export const pages = {
  general: { label: 'General', icon: 'settings', Page: GeneralPage },
  approvals: { label: 'Approvals', icon: 'pass', Page: ApprovalsPage },
  terminal: { label: 'Terminal rules', icon: 'terminal', Page: TerminalRulesPage },
  sandbox: { label: 'Sandbox', icon: 'package', Page: SandboxPage },
  urls: { label: 'URL rules', icon: 'globe', Page: UrlRulesPage },
  files: { label: 'File rules', icon: 'files', Page: FileRulesPage },
  tools: { label: 'Tools', icon: 'tools', Page: ToolsPage },
  servers: { label: 'MCP servers', icon: 'mcp', Page: ServersPage, keywords: 'add server mcp.json sign in log' },
  extensions: { label: 'Extensions', icon: 'extensions', Page: ExtensionsPage, keywords: 'install vsix participant' },
  instructions: { label: 'Instructions', icon: 'book', Page: InstructionsPage },
  workspace: { label: 'Workspace', icon: 'folder', Page: WorkspacePage },
  policy: { label: 'Policy', icon: 'lock', Page: PolicyPage },
  activity: { label: 'Activity', icon: 'history', Page: ActivityPage, keywords: 'log calls history export' },
  import: { label: 'Import', icon: 'desktop-download', Page: ImportPage, keywords: 'vs code claude desktop cursor' },
} satisfies Record<string, Entry>;

export type SettingsPage = keyof typeof pages;

export const pageList = Object.entries(pages) as [SettingsPage, Entry][];
