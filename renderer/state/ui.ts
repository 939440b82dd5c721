import { createRef } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../preload/contract/errors.ts';
import type { RuleName } from '../../preload/contract/permissions.ts';
import type { SettingsPage } from '../settings/pages.ts';

export type Tab = 'chat' | 'terminals' | 'settings';

/** Places in the settings that are not pages, each with the page that it is on. */
const SPOTS = { reset: 'approvals', 'trusted-domains': 'urls' } as const;

interface UiState {
  tab: Tab;
  sidebar: boolean;
  /** Terminals are shown beside the chat. */
  docked: boolean;
  /** The terminal on screen, the call to scroll it to, and whether it takes the keyboard. */
  terminal: { id: string; callId?: string; focus: boolean } | null;
  settingUpModels: boolean;
  configuringTools: boolean;
  /** The dialog of tool sets is open, on a new one if `create`. */
  toolSets: { create: boolean } | null;
  settingsPage: SettingsPage;
  /** What the settings should open or go to on that page. */
  settingsSpot: keyof typeof SPOTS | null;
  settingsSearch: string;
  /** The command rule that the settings should show. */
  rule: RuleName | null;
  errors: string[];
}

/** Below this width the sidebar and the dock would leave no room for the chat, so they lie over it. */
export const narrow = matchMedia('(width < 700px)');

/** What is on screen. None of it is stored. */
export const useUi = create<UiState>(() => ({
  tab: 'chat',
  sidebar: !narrow.matches,
  docked: false,
  terminal: null,
  settingUpModels: false,
  configuringTools: false,
  toolSets: null,
  settingsPage: 'general',
  settingsSpot: null,
  settingsSearch: '',
  rule: null,
  errors: [],
}));

narrow.addEventListener('change', () => useUi.setState({ sidebar: !narrow.matches }));

export const messageBox = createRef<HTMLTextAreaElement>();

export function report(error: unknown): void {
  useUi.setState(({ errors }) => ({ errors: [...new Set([...errors, messageOf(error)])].slice(-3) }));
}

export function showTerminal(terminal: NonNullable<UiState['terminal']>): void {
  useUi.setState(({ tab, docked }) => ({ terminal, docked: docked || tab === 'chat' }));
}

/** Opens a page of the settings, the dialog that resets tool confirmations, or the trusted domains. */
export function showSettings(place: SettingsPage | keyof typeof SPOTS, rule: RuleName | null = null): void {
  const settingsSpot = place in SPOTS ? (place as keyof typeof SPOTS) : null;
  const settingsPage = settingsSpot ? SPOTS[settingsSpot] : (place as SettingsPage);
  const sidebar = useUi.getState().sidebar && !narrow.matches;
  useUi.setState({ tab: 'settings', settingsPage, settingsSpot, settingsSearch: '', rule, sidebar });
}

export function showServers(): void {
  showSettings('servers');
}

export function configureTools(): void {
  useUi.setState({ configuringTools: true });
}

export function showToolSets(create: boolean): void {
  useUi.setState({ configuringTools: false, toolSets: { create } });
}

export function setUpModels(): void {
  useUi.setState({ tab: 'chat', settingUpModels: true });
}
