import type { ITheme } from '@xterm/xterm';

export const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** Light, then dark. xterm reads no CSS variables. */
const colours = {
  background: ['#f6f7f8', '#121315'],
  foreground: ['#1c1e22', '#e6e7ea'],
  cursor: ['#1c1e22', '#e6e7ea'],
  cursorAccent: ['#f6f7f8', '#121315'],
  selectionBackground: ['#1f5ad040', '#7ba5ff55'],
  black: ['#1c1e22', '#2e3036'],
  red: ['#bd2626', '#ff8585'],
  green: ['#15703a', '#62d394'],
  yellow: ['#8f5a00', '#f0b45a'],
  blue: ['#1f5ad0', '#7ba5ff'],
  magenta: ['#8a2fb5', '#c9a0ff'],
  cyan: ['#0b6a80', '#6fd0e0'],
  white: ['#6b707a', '#d0d2d8'],
  brightBlack: ['#5b606a', '#8a8f99'],
  brightRed: ['#d13434', '#ffa3a3'],
  brightGreen: ['#1a8044', '#8ae4b0'],
  brightYellow: ['#9c6500', '#f7cc88'],
  brightBlue: ['#2f6be0', '#a2c0ff'],
  brightMagenta: ['#9b40c7', '#dbbfff'],
  brightCyan: ['#0e7a93', '#9be2ed'],
  brightWhite: ['#3a3e46', '#ffffff'],
} satisfies Partial<Record<keyof ITheme, [string, string]>>;

export function currentTheme(): ITheme {
  return Object.fromEntries(
    Object.entries(colours).map(([name, [light, dark]]) => [name, darkScheme.matches ? dark : light]),
  );
}
