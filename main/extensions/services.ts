import type { ReplyPart } from '../../preload/contract/models.ts';
import type { Children } from '../processes/children.ts';
import type { Environment } from '../processes/environment.ts';
import type { SettingsFiles } from '../settings/settings-files.ts';
import type { Store } from '../settings/store.ts';
import type { Keychain } from './memory.ts';
import type { ModelAsk } from './protocol.ts';

interface ModelRequest extends ModelAsk {
  signal: AbortSignal;
  onText: (type: 'text' | 'reasoning', delta: string) => void;
  onCallStart: () => void;
  onRetry: () => void;
}

/** What extensions need from the rest of Belay. */
export interface ExtensionServices {
  userData: string;
  extensionScript: string;
  children: Children;
  environment: Environment;
  keyVariables: () => string[];
  keychain: Keychain;
  settingsFiles: SettingsFiles;
  store: Store;
  requestModel: (request: ModelRequest) => Promise<{ parts: ReplyPart[] }>;
  contextSize: (model: string) => number;
  openBrowser: (url: string) => Promise<void>;
}
