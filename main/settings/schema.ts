import { z } from 'zod';
import { providerConfig } from '../../preload/contract/models.ts';
import { urlStep } from '../../preload/contract/permissions.ts';
import { MAX_SENT_TOOLS } from '../../preload/contract/tools.ts';
import { approves, commandRule, type CommandRuleValue, matchesLine, readKey } from './command-keys.ts';
import { type Declaration, single, table } from './declaration.ts';
import { mistakeInGlob } from './globs.ts';
import { mistakeInPattern, urlRule, valueFor } from './url-patterns.ts';

/** The rule that the other edit rules make exceptions to. */
export const EVERY_FILE = '**/*';

const whenTrue = { widens: (value: boolean): boolean => value };

const commandRules = (description: string): Declaration<CommandRuleValue> & { table: true } =>
  table(
    commandRule,
    {},
    {
      description,
      // A `false` that looks at something else than the `false` that it replaces lets some lines through.
      workspace: {
        widens: (value, inherited = null) =>
          approves(value) !== false || (approves(inherited) === false && matchesLine(value) !== matchesLine(inherited)),
      },
      restricts: true,
      checkEntry: (entry) => readKey(entry).mistake,
    },
  );

const locations = (what: string, folders: string[]): Declaration<boolean> & { table: true } =>
  table(z.boolean(), Object.fromEntries(folders.map((folder) => [folder, true])), {
    description: `Where [${what}](customization.md#places) are. \`false\` turns a place off. A workspace can add places inside itself.`,
    workspace: { widens: (value, inherited) => value && inherited !== undefined },
  });

const reads = (what: string): Declaration<boolean> & { table: false } =>
  single(z.boolean(), true, { description: `Use ${what}.`, workspace: whenTrue });

const terminalProfile = z.object({
  path: z.string().min(1),
  args: z.union([z.array(z.string()), z.string().transform((argument) => [argument])]).optional(),
  env: z.record(z.string(), z.string().nullable()).optional(),
});
export type TerminalProfile = z.infer<typeof terminalProfile>;

const profileFor = (system: string): Declaration<TerminalProfile | null> & { table: false } =>
  single(terminalProfile.nullable(), null, {
    description: `The shell of agent terminals on ${system}: \`path\`, and optionally \`args\` and \`env\`.`,
    workspace: { widens: () => true },
  });

const languageServer = z
  .strictObject({
    command: z.string().min(1),
    args: z.array(z.string()),
    languages: z.record(z.string().regex(/^\.[a-z\d_+-]+$/), z.string()),
    settings: z.record(z.string(), z.unknown()),
    maxFiles: z.int().min(1),
    timeoutMs: z.int().min(1).max(600_000),
  })
  .partial();

const writeChecks = ['never', 'outsideWorkspace', 'all'] as const;

const serverAccess = ['all', 'registry', 'none'] as const;

const protectedFiles = [
  '**/.vscode/*.{json,jsonc}',
  '**/.git',
  '**/.git/**',
  '**/{package.json,package-lock.json,server.xml,build.rs,web.config,.gitattributes,.gitmodules,.envrc}',
  '**/*.{code-workspace,csproj,fsproj,vbproj,vcxproj,proj,targets,props}',
  '**/{*.lock,*-lock.yaml,*-lock.json,Cargo.toml,*.gradle,*.gradle.kts,gradle.properties}',
  '**/{.github/workflows,.github/actions,.forgejo/workflows,.gitea/workflows,.circleci,.buildkite,.ci}/**',
  '**/{.gitlab-ci.yml,.travis.yml,.drone.yml,appveyor.yml,azure-pipelines.yml,bitbucket-pipelines.yml,Jenkinsfile}',
  '**/{.husky,.githooks,.github/hooks}/**',
  '**/{.pre-commit-config.yaml,lefthook.yml,.lefthook.yml}',
  '**/{AGENTS.md,CLAUDE.md,CLAUDE.local.md,GEMINI.md,SKILL.md,copilot-instructions.md,.cursorrules}',
  '**/*.{instructions,prompt,agent,chatmode}.md',
  '**/{.claude,.agents,.cursor}/**',
  '**/.github/{agents,chatmodes,instructions,prompts,skills}/**',
];

export const schema = {
  'chat.providers': table(providerConfig, {}, { description: 'Model providers, by name.', workspace: false }),
  'chat.model': single(z.string(), '', {
    description: 'The model of new chats, as `provider/model`. Without it, the first one that is set up.',
    workspace: false,
  }),
  'chat.localServers': table(
    z.url({ protocol: /^https?$/ }).nullable(),
    {
      Ollama: 'http://127.0.0.1:11434/v1',
      'LM Studio': 'http://127.0.0.1:1234/v1',
      'llama.cpp': 'http://127.0.0.1:8080/v1',
    },
    { description: 'Where the model set-up looks for running servers. `null` removes one.', workspace: false },
  ),
  'chat.theme': single(z.enum(['system', 'light', 'dark']), 'system', {
    description: 'The colours of the window. `system` follows your desktop.',
    workspace: false,
  }),
  'chat.editor': single(z.string(), '', {
    description:
      'The link that opens a file in your editor, such as `zed://file{path}:{line}`. Without it, an installed VS Code, Cursor, VSCodium or Zed is used.',
    workspace: false,
  }),
  'chat.agent.enabled': single(z.boolean(), true, {
    description: 'When `false`, every chat has only the tools that read.',
    workspace: whenTrue,
    policy: 'ChatAgentMode',
    restricts: true,
  }),
  'chat.agent.maxRequests': single(z.int().min(1), 100, {
    description: 'Model requests in one turn, after which Belay asks whether to go on.',
    workspace: { widens: (value, inherited = 0) => value > inherited },
  }),
  'github.copilot.chat.virtualTools.threshold': single(z.int().min(0).max(MAX_SENT_TOOLS), MAX_SENT_TOOLS, {
    description:
      'With more tools than this, the model [finds them by search](choosing-tools.md#any-number-of-tools). `0` turns that off.',
    workspace: true,
  }),
  'chat.promptFilesLocations': locations('prompt files', ['.github/prompts']),
  'chat.agentFilesLocations': locations('agents', [
    '.github/agents',
    '.claude/agents',
    '~/.copilot/agents',
    '~/.claude/agents',
  ]),
  'chat.modeFilesLocations': locations('chat modes', ['.github/chatmodes']),
  'chat.instructionsFilesLocations': locations('instruction files', [
    '.github/instructions',
    '.claude/rules',
    '~/.copilot/instructions',
    '~/.claude/rules',
  ]),
  'chat.agentSkillsLocations': locations('skills', [
    '.github/skills',
    '.claude/skills',
    '.agents/skills',
    '~/.copilot/skills',
    '~/.claude/skills',
    '~/.agents/skills',
  ]),
  'github.copilot.chat.codeGeneration.useInstructionFiles': reads('`.github/copilot-instructions.md`'),
  'chat.useAgentsMdFile': reads('`AGENTS.md`'),
  'chat.useClaudeMdFile': reads('`CLAUDE.md`'),
  'chat.useNestedAgentsMdFiles': reads('`AGENTS.md` and `CLAUDE.md` in the folders of the files that tools touch'),
  'chat.useAgentSkills': reads('skills'),
  'chat.languageServers': table(
    z.union([z.literal(false), languageServer]),
    {},
    {
      description: 'Adds or changes [language servers](language-servers.md), by name. `false` turns one off.',
      workspace: { widens: (value) => value !== false },
    },
  ),
  'chat.mcp.access': single(z.enum(serverAccess), 'all', {
    description: 'With `none`, no [MCP server](mcp.md) runs. Belay has no registry, so `registry` means the same.',
    workspace: { widens: (value) => value === 'all' },
    policy: 'ChatMCP',
    restricts: true,
  }),
  'chat.extensionTools.enabled': single(z.boolean(), true, {
    description: 'When `false`, no [extension](extensions.md) runs, for a tool, a participant or a command.',
    workspace: whenTrue,
    policy: 'ChatAgentExtensionTools',
    restricts: true,
  }),
  'chat.extensionTools.timeoutMs': single(z.int().min(250), 300_000, {
    description: 'End an extension that gives no sign of work for this long during a call.',
    workspace: false,
  }),
  'chat.tools.global.autoApprove': single(z.boolean(), false, {
    description: 'Allow all, in every chat. A policy value of `false` also forbids it for single chats.',
    workspace: false,
    policy: 'ChatToolsAutoApprove',
    restricts: true,
  }),
  'chat.tools.eligibleForAutoApproval': table(
    z.boolean(),
    {},
    {
      description: 'A tool set to `false`, such as `runInTerminal`, asks every time, at every level.',
      workspace: whenTrue,
      policy: 'ChatToolsEligibleForAutoApproval',
      restricts: true,
    },
  ),
  'chat.tools.edits.autoApprove': table(
    z.boolean(),
    { [EVERY_FILE]: true, ...Object.fromEntries(protectedFiles.map((glob) => [glob, false])) },
    {
      description: 'Globs of workspace files whose edits run (`true`) or ask (`false`). The last match wins.',
      workspace: whenTrue,
      restricts: true,
      checkEntry: mistakeInGlob,
    },
  ),
  'chat.tools.urls.autoApprove': table(
    urlRule,
    {},
    {
      description:
        '[URL patterns](web.md#rules) whose requests and responses pass (`true`) or ask (`false`). The first match wins.',
      workspace: {
        widens: (value, inherited) =>
          urlStep.options.some((step) => valueFor(value, step) ?? valueFor(inherited, step) === false),
      },
      restricts: true,
      checkEntry: mistakeInPattern,
    },
  ),
  'chat.tools.terminal.enableAutoApprove': single(z.boolean(), true, {
    description: 'When `false`, every command asks, at every level.',
    workspace: whenTrue,
    policy: 'ChatToolsTerminalEnableAutoApprove',
    restricts: true,
  }),
  'chat.tools.terminal.autoApprove': commandRules(
    'Your [command rules](commands.md#your-rules), on top of the default ones.',
  ),
  'chat.agent.terminal.autoApprove': commandRules(
    'The former name of the setting above. Its entries count on top of those.',
  ),
  'chat.tools.terminal.ignoreDefaultAutoApproveRules': single(z.boolean(), false, {
    description: 'Drop the default command rules. In a workspace it drops only those that allow.',
    workspace: { widens: (value) => !value },
    restricts: true,
  }),
  'chat.tools.terminal.autoApproveWorkspaceNpmScripts': single(z.boolean(), false, {
    description: 'Allow npm, yarn and pnpm to run the scripts of a `package.json` in the workspace.',
    workspace: whenTrue,
    restricts: true,
  }),
  'chat.tools.terminal.blockDetectedFileWrites': single(z.enum(writeChecks), 'outsideWorkspace', {
    description: 'Which [writes by a command](commands.md#writes) ask: `never`, `outsideWorkspace` or `all`.',
    workspace: { widens: (value, inherited = 'all') => writeChecks.indexOf(value) < writeChecks.indexOf(inherited) },
    restricts: true,
  }),
  'chat.agent.sandbox.enabled': single(z.union([z.enum(['off', 'on']), z.boolean()]), 'off', {
    description: 'With `on`, a workspace is at the [Sandbox level](sandbox.md) until you choose another.',
    workspace: { widens: () => true },
    policy: 'ChatAgentSandboxEnabled',
    restricts: true,
  }),
  'chat.agent.sandbox.fileSystem.linux': single(
    z.partialRecord(z.enum(['denyRead', 'allowRead', 'allowWrite', 'denyWrite']), z.array(z.string().min(1))),
    {},
    {
      description:
        'More [paths for the sandbox](sandbox.md#settings): `denyRead`, `allowRead`, `allowWrite` and `denyWrite`.',
      workspace: { widens: () => true },
      restricts: true,
    },
  ),
  'chat.agent.allowedNetworkDomains': single(z.array(z.string().min(1)), [], {
    description: 'Hosts that sandboxed commands reach unasked, such as `["*.npmjs.org"]`.',
    workspace: { widens: (value, inherited = []) => value.some((host) => !inherited.includes(host)) },
  }),
  'chat.agent.deniedNetworkDomains': single(z.array(z.string().min(1)), [], {
    description: 'Hosts that sandboxed commands never reach.',
    workspace: { widens: (value, inherited = []) => inherited.some((host) => !value.includes(host)) },
    restricts: true,
  }),
  'chat.tools.terminal.outputLocation': single(z.enum(['chat', 'terminal']), 'chat', {
    description: 'With `terminal`, the terminal opens beside the chat whenever a command runs.',
    workspace: true,
  }),
  'chat.tools.terminal.enforceTimeoutFromModel': single(z.boolean(), true, {
    description: 'Stop waiting for a command after the time that the model names.',
    workspace: true,
  }),
  'chat.tools.terminal.idleSilenceTimeoutMs': single(z.int().min(0), 300_000, {
    description: 'Stop waiting for a command that has printed nothing for this long. It keeps running. `0` waits on.',
    workspace: true,
  }),
  'chat.tools.terminal.idlePollInterval': single(z.int().min(50).max(10_000), 1000, {
    description: 'How long a shell without integration must be quiet at a prompt for its command to count as done.',
    workspace: true,
  }),
  'chat.tools.terminal.terminalProfile.linux': profileFor('Linux'),
  'chat.tools.terminal.terminalProfile.osx': profileFor('macOS'),
  'chat.tools.terminal.terminalProfile.windows': profileFor('Windows'),
};

export type SettingKey = keyof typeof schema;

/** The terminal profile that counts on this system. */
export const PROFILE_KEY =
  `chat.tools.terminal.terminalProfile.${({ win32: 'windows', darwin: 'osx' } as const)[process.platform as 'win32' | 'darwin'] ?? 'linux'}` as const;

export const declarations: ReadonlyMap<string, Declaration> = new Map<string, Declaration>(Object.entries(schema));
