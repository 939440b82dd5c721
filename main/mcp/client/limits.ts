const MINUTE = 60_000;

export const LIMITS = {
  /** A cold `npx` or `docker run` downloads the server first. */
  connectMs: 3 * MINUTE,
  /** For a call without progress. Builds and research tools are silent for minutes, and Stop works throughout. */
  silenceMs: 10 * MINUTE,
  /** When the call's row starts to say that the server is silent. */
  quietMs: 30_000,
  /** For a list, a prompt, a resource or a step of OAuth. */
  requestMs: MINUTE,
  /** For the ping that tells a stuck server from one that has dropped a cancelled call. */
  pingMs: 5000,
  signInMs: 10 * MINUTE,
  /** How long calls leave a server alone after `failedStarts` in a row. */
  restMs: 30_000,
  failedStarts: 3,
  messageBytes: 32 * 2 ** 20,
  pages: 1000,
  entries: 10_000,
};
export type Limits = typeof LIMITS;

export function duration(ms: number): string {
  return ms > MINUTE ? `${Math.round(ms / MINUTE)} minutes` : `${ms / 1000} seconds`;
}
