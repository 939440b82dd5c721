import { z } from 'zod';
import type { Choice } from '../../preload/contract/permissions.ts';
import type { Control, SettingsGroup, ShownSetting } from '../../preload/contract/settings-screen.ts';
import type { Declaration } from './declaration.ts';
import { PROFILE_KEY, type SettingKey } from './schema.ts';

/** A setting without a title here is named after the end of its key. */
const titles: Partial<Record<string, string>> = {
  'chat.model': 'Default model',
  'chat.localServers': 'Local model servers',
  'chat.editor': 'Editor link',
  'chat.agent.enabled': 'Agent mode',
  'chat.agent.maxRequests': 'Requests in one turn',
  'github.copilot.chat.virtualTools.threshold': 'Virtual tools threshold',
  'chat.agent.sandbox.enabled': 'Sandbox by default',
  'chat.agent.sandbox.fileSystem.linux': 'Paths',
  'chat.promptFilesLocations': 'Prompt folders',
  'chat.agentFilesLocations': 'Agent folders',
  'chat.modeFilesLocations': 'Chat mode folders',
  'chat.instructionsFilesLocations': 'Instruction folders',
  'chat.agentSkillsLocations': 'Skill folders',
  'github.copilot.chat.codeGeneration.useInstructionFiles': 'Copilot instructions',
  'chat.useAgentsMdFile': 'AGENTS.md',
  'chat.useClaudeMdFile': 'CLAUDE.md',
  'chat.useNestedAgentsMdFiles': 'Instructions in subfolders',
  'chat.useAgentSkills': 'Skills',
  'chat.mcp.access': 'MCP servers that may run',
  'chat.extensionTools.enabled': 'Extensions may run',
  'chat.extensionTools.timeoutMs': 'Time limit for a silent extension',
  'chat.tools.global.autoApprove': 'Allow all, everywhere',
  'chat.tools.eligibleForAutoApproval': 'Tools that always ask',
  'chat.tools.edits.autoApprove': 'File rules',
  'chat.tools.urls.autoApprove': 'URL rules',
  'chat.tools.terminal.enableAutoApprove': 'Let rules allow commands',
  'chat.tools.terminal.autoApprove': 'Command rules',
  'chat.tools.terminal.ignoreDefaultAutoApproveRules': 'Ignore the default rules',
  'chat.tools.terminal.autoApproveWorkspaceNpmScripts': 'Allow package scripts',
  'chat.tools.terminal.blockDetectedFileWrites': 'Writes that ask',
  'chat.tools.terminal.enforceTimeoutFromModel': 'Use the model’s timeout',
  'chat.tools.terminal.idleSilenceTimeoutMs': 'Silence timeout (ms)',
  'chat.tools.terminal.idlePollInterval': 'Quiet time at a prompt (ms)',
  [PROFILE_KEY]: 'Terminal profile',
} satisfies Partial<Record<SettingKey, string>>;

/** The first that matches a key says where it is shown. */
const groups: [RegExp, SettingsGroup][] = [
  [/^chat\.(model|localServers)$/, 'models'],
  [/^chat\.(theme|editor)$/, 'appearance'],
  [/^chat\.tools\.global\./, 'levels'],
  [/^chat\.tools\.terminal\..*(autoApprove|blockDetected)/i, 'commands'],
  [/^chat\.tools\.terminal\./, 'terminal'],
  [/^chat\.tools\.urls\./, 'urls'],
  [/^chat\.tools\.edits\./, 'files'],
  [/^chat\.(tools|mcp|extensionTools)\.|virtualTools|languageServers/, 'tools'],
  [/^chat\.agent\.(sandbox\.|\w+NetworkDomains)/, 'sandbox'],
  [/^chat\.agent\./, 'agent'],
  [/Locations$|\.use[A-Z]/, 'instructions'],
];

const choices = (...pairs: [label: string, value: unknown][]): Control => ({
  type: 'choice',
  choices: pairs.map(([label, value]): Choice => ({ label, value })),
});

const ruleControls: Partial<Record<string, Control>> = {
  'chat.tools.edits.autoApprove': choices(['Allow', true], ['Ask', false]),
  'chat.tools.eligibleForAutoApproval': choices(['Always ask', false], ['May run unasked', true]),
  'chat.tools.terminal.autoApprove': choices(
    ['Allow', true],
    ['Ask', false],
    ['Allow whole line', { approve: true, matchCommandLine: true }],
    ['Ask for whole line', { approve: false, matchCommandLine: true }],
    ['No rule', null],
  ),
  'chat.tools.urls.autoApprove': choices(
    ['Allow request', { approveRequest: true }],
    ['Allow both', true],
    ['Ask for both', false],
    ['Allow request, review response', { approveRequest: true, approveResponse: false }],
    ['Ask for request, allow response', { approveRequest: false, approveResponse: true }],
    ['Ask for request', { approveRequest: false }],
    ['Allow response', { approveResponse: true }],
    ['Review response', { approveResponse: false }],
  ),
  'chat.agent.sandbox.enabled': choices(['Off', 'off'], ['On', 'on']),
  [PROFILE_KEY]: { type: 'profile' } as const,
} satisfies Partial<Record<SettingKey, Control>>;

const inWords = (name: string): string =>
  name.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase());

function controlOf({ type, table }: Declaration): Control {
  if (type instanceof z.ZodBoolean) return table ? choices(['On', true], ['Off', false]) : { type: 'boolean' };
  if (type instanceof z.ZodNumber) return { type: 'number' };
  if (type instanceof z.ZodString) return { type: 'text' };
  if (type instanceof z.ZodEnum)
    return choices(...type.options.map((option): [string, unknown] => [inWords(String(option)), option]));
  return { type: 'json' };
}

/** How the settings screen shows a setting. */
export function present(key: string, declaration: Declaration): Omit<ShownSetting, 'values'> {
  const group = groups.find(([pattern]) => pattern.test(key))?.[1] ?? 'other';
  return {
    key,
    title: titles[key] ?? inWords(key.slice(key.lastIndexOf('.') + 1)),
    description: declaration.description.replace(/\[([^\]]+)\]\([^)]+\)/g, '$1'),
    group,
    control: ruleControls[key] ?? controlOf(declaration),
    table: declaration.table,
    ordered: declaration.table && (group === 'urls' || group === 'files'),
    inWorkspace: declaration.workspace !== false,
  };
}
