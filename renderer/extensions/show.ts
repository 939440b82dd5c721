import { showSettings, useUi } from '../state/ui.ts';

export function showExtensions(): void {
  useUi.setState({ configuringTools: false });
  showSettings('extensions');
}
