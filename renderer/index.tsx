import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import '@vscode/codicons/dist/codicon.css';
import './ui/theme.css';
import './ui/controls.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { handleShortcut } from './state/commands.ts';
import { connect } from './state/pushes.ts';

await connect();
addEventListener('keydown', handleShortcut, { capture: true });
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
