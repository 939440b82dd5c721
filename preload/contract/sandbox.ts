/** The Sandbox level in one workspace. */
export interface SandboxState {
  on: boolean;
  /** A policy has decided. */
  locked: boolean;
  /** The user has not been asked about it yet. */
  offered: boolean;
}
