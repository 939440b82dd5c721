import { z } from 'zod';

/** The Sandbox level in one workspace. */
export interface SandboxState {
  on: boolean;
  /** A policy has decided. */
  locked: boolean;
  /** The user has not been asked about it yet. */
  offered: boolean;
}

export const sandboxRequests = {
  'sandbox.obstacle': z.undefined(),
  /** Null passes over the offer, and leaves the level to the settings. */
  'sandbox.choose': z.boolean().nullable(),
};

export interface SandboxResponses {
  /** What keeps the sandbox from working in this workspace. */
  'sandbox.obstacle': string | null;
}
