import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Link } from '../link.ts';
import type { AppSide, Start, Surroundings } from '../protocol.ts';
import type { EventEmitter } from './basics.ts';

/** What the parts of the API share. */
export interface Runtime {
  app: Link<AppSide>;
  /** Its surroundings are kept up to date. */
  start: Start;
  /** Fires with the surroundings as they were before. */
  changed: EventEmitter<Surroundings>;
  update: (change: Partial<Surroundings>) => void;
  /** The call or request for which the running code works. */
  use: AsyncLocalStorage<number>;
}
