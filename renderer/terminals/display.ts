import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { type IFunctionIdentifier, Terminal } from '@xterm/xterm';
import { AGENT_COLUMNS, SCROLLBACK, type TerminalInfo } from '../../preload/contract/terminal.ts';
import type { Place } from '../markdown/place.ts';
import { useApp } from '../state/app.ts';
import { act } from '../state/bridge.ts';
import { holdsModifier, isMac } from '../state/commands.ts';
import { terminalViewers } from '../state/pushes.ts';
import { currentTheme, darkScheme } from './palette.ts';
import { placeLinks } from './place-links.ts';

const FONT = { fontSize: 13, fontFamily: '"JetBrains Mono Variable", monospace' };

/** The main process answers these questions of programs, also while no window looks. A second answer would be typed. */
const QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];

// xterm measures its cells once.
await document.fonts.load(`${FONT.fontSize}px ${FONT.fontFamily}`);

/** The top line of each terminal that was left while scrolled up. */
const scrolledTo = new Map<string, number>();

export interface Display {
  search: SearchAddon;
  /** Draws the terminal as it stands, scrolled to a call's command if one is named. */
  attach: (callId?: string) => void;
  focus: () => void;
  dispose: () => void;
}

/** Shows a terminal of the main process in an element. */
export function openDisplay(id: string, element: HTMLElement, onFind: () => void): Display {
  const info = (): TerminalInfo | undefined => useApp.getState().terminals.find((other) => other.id === id);
  const openPlace = (event: MouseEvent, { path, line }: Place): void => {
    const isRelative = !/^(~|[a-z]:)?[\\/]/i.test(path);
    if (holdsModifier(event))
      act('app.openFile', { path: isRelative ? `${info()?.folder ?? '.'}/${path}` : path, line });
  };
  const openLink = (event: MouseEvent, url: string): void => {
    if (holdsModifier(event)) act('app.openLink', url);
  };
  const hover = (_event: MouseEvent, url: string): void =>
    void (element.title = `${url} (${isMac ? 'Cmd' : 'Ctrl'}+click)`);
  const leave = (): void => element.removeAttribute('title');
  const terminal = new Terminal({
    ...FONT,
    lineHeight: 1.15,
    scrollback: SCROLLBACK,
    theme: currentTheme(),
    minimumContrastRatio: 4.5,
    logLevel: 'off',
    allowProposedApi: true,
    screenReaderMode: useApp.getState().screenReader,
    linkHandler: { activate: openLink, hover, leave },
  });
  const [fit, search] = [new FitAddon(), new SearchAddon()];
  for (const addon of [fit, search, new Unicode11Addon(), new WebLinksAddon(openLink, { hover, leave })])
    terminal.loadAddon(addon);
  terminal.unicode.activeVersion = '11';
  terminal.registerLinkProvider(
    placeLinks(
      () => terminal.buffer.active,
      (place) => ({ activate: (event) => openPlace(event, place), hover, leave }),
    ),
  );
  for (const query of QUERIES) terminal.parser.registerCsiHandler(query, () => true);
  terminal.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  terminal.open(element);
  const resize = (): void => {
    const { cols = 0, rows } = fit.proposeDimensions() ?? {};
    if (rows) terminal.resize(Math.max(cols, info()?.chatId ? AGENT_COLUMNS : 0), rows);
  };
  resize();

  terminal.attachCustomKeyEventHandler((event) => {
    const action = { KeyC: () => act('app.copy', terminal.getSelection()), KeyV: () => act('app.paste'), KeyF: onFind }[
      event.code
    ];
    if (!action || !holdsModifier(event) || event.shiftKey === isMac) return true;
    event.preventDefault();
    if (event.type === 'keydown' && (event.code !== 'KeyC' || terminal.hasSelection())) action();
    return false;
  });
  terminal.onData((data) => act('terminal.input', { id, data }));
  terminal.onResize((size) => act('terminal.resize', { id, ...size }));
  terminal.onSelectionChange(() => act('terminal.select', { id, text: terminal.getSelection() }));
  // A write, or a frame, can end after the terminal has left the screen.
  const scroll = (line?: number): void => {
    if (!terminal.element?.isConnected) return;
    if (line === undefined) terminal.scrollToBottom();
    else terminal.scrollToLine(line);
  };
  terminalViewers.set(id, (output) => {
    if (output.type === 'data') return terminal.write(output.data, () => act('terminal.drawn', { id }));
    terminal.write(`\x1bc${output.data}`, () => {
      const line = output.line ?? scrolledTo.get(id);
      scrolledTo.delete(id);
      if (line === undefined) scroll();
      // xterm learns the height of what was written with its next frame, and would not scroll past the old one.
      else requestAnimationFrame(() => scroll(line));
    });
  });

  const observer = new ResizeObserver(resize);
  observer.observe(element);
  const applyTheme = (): void => void (terminal.options.theme = currentTheme());
  darkScheme.addEventListener('change', applyTheme);
  const unsubscribe = useApp.subscribe(({ screenReader }) => void (terminal.options.screenReaderMode = screenReader));
  return {
    search,
    attach: (callId) => act('terminal.attach', { id, callId, cols: terminal.cols, rows: terminal.rows }),
    focus: () => terminal.focus(),
    dispose: () => {
      const { viewportY, baseY } = terminal.buffer.active;
      if (viewportY < baseY) scrolledTo.set(id, viewportY);
      act('terminal.detach', { id });
      terminalViewers.delete(id);
      observer.disconnect();
      unsubscribe();
      darkScheme.removeEventListener('change', applyTheme);
      terminal.dispose();
    },
  };
}
