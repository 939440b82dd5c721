import type { ServerView } from '../../preload/contract/mcp.ts';

export const STATES: Record<ServerView['state'], { label: string; tone: 'good' | 'amber' | 'bad' | 'muted' }> = {
  running: { label: 'Running', tone: 'good' },
  starting: { label: 'Starting', tone: 'muted' },
  stopped: { label: 'Starts when needed', tone: 'muted' },
  failed: { label: 'Failed', tone: 'bad' },
  disabled: { label: 'Disabled', tone: 'muted' },
  forbidden: { label: 'Turned off by chat.mcp.access', tone: 'muted' },
  overridden: { label: 'Replaced by the folder’s server of this name', tone: 'muted' },
  'needs-acceptance': { label: 'Waits for your acceptance', tone: 'amber' },
  'needs-input': { label: 'Waits for a value', tone: 'amber' },
  'needs-sign-in': { label: 'Waits for your sign-in', tone: 'amber' },
};

export const waitsForUser = ({ state }: ServerView): boolean => STATES[state].tone === 'amber';
