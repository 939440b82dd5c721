/** More backticks than the code has in a row. */
function ticksFor(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function fenced(code: string, language = 'text'): string {
  const fence = ticksFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function inlineCode(code: string): string {
  return code.includes('`') ? `${ticksFor(code, 1)} ${code} ${ticksFor(code, 1)}` : `\`${code}\``;
}
