import type { CallDetail, ChatEvent } from '../../preload/contract/chat.ts';
import type { Selection } from '../tools/catalog.ts';
import type { ChatChanges } from './changes.ts';
import type { History } from './history.ts';
import type { Live } from './live.ts';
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
  model: () => string;
  selection: () => Selection;
  append: (event: ChatEvent, detail?: CallDetail) => void;
}
