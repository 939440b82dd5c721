import type { CallDetail, ChatEvent } from '../../preload/contract/chat.ts';
import type { Brief } from '../../preload/contract/tools.ts';
import type { Customizations } from '../settings/customizations/types.ts';
import type { ChatChanges } from './changes.ts';
import type { History } from './history.ts';
import type { Live } from './live.ts';
import type { Outfit } from './outfit.ts';
import type { ChatServices, Equipment } from './services.ts';

/** What the steps of a turn see of their chat. The functions answer for the moment at which they are called. */
export interface Scene {
  /** Set for a subagent, to the scene of its chat. */
  parent?: Scene;
  services: ChatServices;
  equipment: Equipment;
  live: Live;
  track: ChatChanges['track'];
  history: () => History;
  /** The user's prompt, agent and instruction files, as they were when the last message came. */
  files: () => Customizations;
  /** For the brief in force, unless it is given another. */
  outfit: (brief?: Brief) => Outfit;
  append: (event: ChatEvent, detail?: CallDetail) => void;
  /** Each sentence is logged once in a chat, however many requests it holds for. */
  notify: (text: string) => void;
}
