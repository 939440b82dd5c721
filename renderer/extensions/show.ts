import { useUi } from '../state/ui.ts';

export function showExtensions(): void {
  useUi.setState({ configuringTools: false, tab: 'settings', settingsPage: 'extensions' });
}
