import { z } from 'zod';
import { activityRequests, type ActivityResponses } from './activity.ts';
import { archiveRequests, type ArchiveResponses } from './archive.ts';
import { attachmentRequests, type AttachmentResponses } from './attachments.ts';
import { modelRequests, type ModelResponses } from './built-in.ts';
import { changeRequests, type ChangeResponses } from './changes.ts';
import { type CallDetail, chatOptions, type ChatSummary, type ChatUpdate, type EventPage } from './chat.ts';
import { type Command, WINDOW_ROLES } from './commands.ts';
import { attachment, messageText } from './content.ts';
import { extensionRequests, type ExtensionResponses, type ExtensionsView } from './extensions.ts';
import { importRequests, type ImportResponses } from './import.ts';
import { serverRequests, type ServerResponses, type ServersView } from './mcp.ts';
import { type ProviderConfig, providerDraft, type ProviderOffer } from './models.ts';
import { answer, type Review, toolInput } from './permissions.ts';
import { questionRequests } from './questions.ts';
import { sandboxRequests, type SandboxResponses, type SandboxState } from './sandbox.ts';
import { settingsRequests, type SettingsResponses } from './settings-screen.ts';
import { type Assignment, assignment, notice, type SettingsProblem } from './settings.ts';
import type { TerminalInfo, TerminalOutput } from './terminal.ts';
import { toolRequests, type ToolResponses } from './tool-requests.ts';
import { toolSetRequests, type ToolSetResponses } from './tool-sets.ts';
import type { CustomizationsView } from './tools.ts';

const none = z.undefined();
const chat = z.object({ chatId: z.string() });
const terminal = z.object({ id: z.string() });
const size = z.object({ cols: z.int().min(2).max(2000), rows: z.int().min(1).max(1000) });

/** Everything that the window may ask of the main process, with the shape that its argument must have. */
export const requests = {
  'app.state': none,
  'app.acknowledge': notice,
  'app.hasKeychain': none,
  'app.copy': z.string(),
  'app.paste': none,
  'app.openLink': z.url({ protocol: /^(https?|mailto)$/, error: 'Only web and mail links can be opened' }),
  'app.loadImage': z.url({ protocol: /^https?$/ }),
  'app.openFile': z.object({ path: z.string(), line: z.int().positive().optional() }),
  'window.perform': z.enum(WINDOW_ROLES),

  'workspace.choose': none,
  'workspace.reopen': z.string().nullable(),

  'settings.open': none,
  'settings.accept': z.array(assignment),
  ...settingsRequests,
  'trustedDomains.add': z.string().max(2000),

  'models.offers': none,
  'models.findLocal': none,
  'models.list': providerDraft,
  'models.save': z.object({ draft: providerDraft, models: z.array(z.string().min(1)), chosen: z.string().min(1) }),

  'chat.watch': z.string().nullable(),
  'chat.earlier': chat.extend({ before: z.int() }),
  'chat.detail': chat.extend({ seq: z.int() }),
  'chat.create': chatOptions,
  'chat.send': chat.extend({
    text: messageText,
    attachments: z.array(attachment).optional(),
  }),
  'chat.keepUnsent': chat.extend({ text: z.string() }),
  'chat.withdraw': chat.extend({ id: z.int() }),
  'chat.resume': chat,
  'chat.stop': chat,
  'chat.background': chat,
  'chat.configure': chat.extend({ options: chatOptions.partial() }),
  'chat.rename': chat.extend({ title: z.string().trim().min(1).max(200, 'A title can hold 200 characters at most') }),
  'chat.delete': chat,

  'confirmation.review': chat.extend({ id: z.string(), input: toolInput }),
  'confirmation.answer': chat.extend({ id: z.string(), answer }),
  ...questionRequests,
  ...changeRequests,
  ...activityRequests,
  ...archiveRequests,
  ...attachmentRequests,
  ...toolRequests,
  ...toolSetRequests,
  ...sandboxRequests,

  ...modelRequests,
  ...serverRequests,
  ...extensionRequests,
  ...importRequests,

  'terminal.create': none,
  'terminal.attach': terminal.extend(size.shape).extend({ callId: z.string().optional() }),
  'terminal.detach': terminal,
  'terminal.drawn': terminal,
  'terminal.input': terminal.extend({ data: z.string() }),
  'terminal.resize': terminal.extend(size.shape),
  'terminal.select': terminal.extend({ text: z.string() }),
  'terminal.kill': terminal,
};

interface Responses
  extends
    SettingsResponses,
    ActivityResponses,
    ArchiveResponses,
    AttachmentResponses,
    ExtensionResponses,
    ModelResponses,
    ServerResponses,
    ChangeResponses,
    ToolResponses,
    SandboxResponses,
    ToolSetResponses,
    ImportResponses {
  'app.state': AppState;
  'app.hasKeychain': boolean;
  /** A data URL. */
  'app.loadImage': string;
  'models.offers': { offers: ProviderOffer[]; hasKeychain: boolean };
  'models.findLocal': ProviderOffer[];
  'models.list': string[];
  'chat.earlier': EventPage;
  'chat.detail': CallDetail;
  'chat.create': ChatSummary;
  /** Set if the message was not taken, because its request would hold too many tools. */
  'chat.send': { tooManyTools?: string };
  'chat.withdraw': boolean;
  'confirmation.review': Review;
  'terminal.create': string;
}

export type RequestName = keyof typeof requests;
export type RequestOf<Name extends RequestName> = z.infer<(typeof requests)[Name]>;
export type ResponseOf<Name extends RequestName> = Name extends keyof Responses ? Responses[Name] : void;

export interface SettingsView {
  /** Changes whenever a setting may have. */
  revision: number;
  /** As `provider/model`. */
  models: string[];
  defaultModel: string;
  providers: (Omit<ProviderConfig, 'apiKey'> & { name: string })[];
  agentEnabled: boolean;
  outputLocation: 'chat' | 'terminal';
  allowAll: 'everywhere' | 'per-chat' | 'forbidden';
  sandbox: SandboxState;
  problems: SettingsProblem[];
  /** What the workspace wants to widen and the user has not accepted. */
  pending: Assignment[];
}

export interface AppState {
  home: string;
  workspace: string | null;
  recentFolders: string[];
  /** Where chats wait for the user. Null stands for chats without a folder. */
  waitingFolders: (string | null)[];
  chats: ChatSummary[];
  /** The workspace's chat that was on screen last. */
  lastChat: string | null;
  /** What the user has typed and not sent, by chat. A new chat has the empty id. */
  unsent: Record<string, string>;
  settings: SettingsView;
  /** Changes whenever a saved approval or a trust decision has. */
  grantsRevision: number;
  terminals: TerminalInfo[];
  /** Assistive technology is on. */
  screenReader: boolean;
  servers: ServersView;
  extensions: ExtensionsView;
  customizations: CustomizationsView;
  acknowledged: RequestOf<'app.acknowledge'>[];
}

/** Everything that the main process tells the window. */
export type Push =
  | { type: 'state'; change: Partial<AppState> }
  | { type: 'summary'; chat: ChatSummary }
  | { type: 'chat'; chatId: string; update: ChatUpdate }
  | { type: 'terminal'; output: TerminalOutput }
  | { type: 'command'; command: Command }
  | { type: 'reveal'; chatId: string }
  | { type: 'error'; message: string };

/** Errors cross as values, since Electron would wrap a thrown message in its own. */
export type Outcome<Value> = { value: Value } | { error: string };

export interface Bridge {
  request: <Name extends RequestName>(name: Name, argument: RequestOf<Name>) => Promise<Outcome<ResponseOf<Name>>>;
  /** Empty for what is in no file. */
  pathOf: (file: File) => string;
  listen: (listener: (pushes: Push[]) => void) => void;
}
