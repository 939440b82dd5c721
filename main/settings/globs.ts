/** Why a key of `chat.tools.edits.autoApprove` can never match what it seems to. */
export function mistakeInGlob(glob: string): string | undefined {
  const text = glob.trim();
  if (/^(\.?\/)?$/.test(text)) return 'it names no file; "**/*" covers every file';
  if (text.startsWith('!')) return '! does not negate here; give the glob the other value instead';
  if (/^(~|\.\.)\/|^\$\{/.test(text)) return 'globs are relative to the workspace, without ~, .. or variables';
  return /\\\w|\\\*\*/.test(text) ? 'write / between folders, on Windows too' : undefined;
}
