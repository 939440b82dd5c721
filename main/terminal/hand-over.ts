import { isWithheld } from './sandbox/variables.ts';
import { quietScript, type Snapshot } from './shell-state.ts';
import type { Terminal } from './terminal.ts';
import { waitForPrompt, type Watcher } from './waiting.ts';

/** Gives a new shell the exported variables of the `last` one. In a sandbox, it loses the secrets of its rc files. */
function variablesScript({ shell: { dialect }, snapshot, sandbox }: Terminal, last: Snapshot | undefined): string {
  return [
    ...((sandbox && snapshot?.exported(isWithheld)) ?? []).map(dialect.unset),
    last?.handOver(snapshot) ?? quietScript(dialect),
    ...Object.entries(sandbox?.variables ?? {}).map(([name, value]) => dialect.assign(name, value)),
  ].join('\n');
}

/** Takes a shell to a clean prompt in `cwd`, after the script that `first` gives. */
export async function moveTo(
  terminal: Terminal,
  cwd: string,
  watcher: Watcher,
  first = (): string => '',
): Promise<void> {
  const { dialect, name } = terminal.shell;
  const ready =
    (await waitForPrompt(terminal, watcher)) &&
    (await waitForPrompt(terminal, watcher, terminal.run(`${first()}\n${dialect.changeFolder(cwd)}`)));
  if (ready && !terminal.integrated) terminal.cwd = cwd;
  if (ready && terminal.cwd === cwd) return;

  await terminal.screen.settled();
  const problem = ready ? `could not enter ${cwd}` : 'did not get to its prompt';
  throw new Error(`The command did not run: ${name} ${problem}. Its terminal shows:\n${terminal.screen.visibleText()}`);
}

/** Brings a new shell to a clean prompt in `cwd`, with the exported variables of the `last` one. */
export function prepare(terminal: Terminal, cwd: string, last: Snapshot | undefined, watcher: Watcher): Promise<void> {
  return moveTo(terminal, cwd, watcher, () => variablesScript(terminal, last));
}

/** Tells the model exactly what a new shell has of the one before it. */
export function describeHandOver(previous: Terminal, carried: boolean, cwd: string): string {
  const variables = previous.snapshotIsCurrent
    ? 'the exported variables of the last one, but not its other variables, functions or aliases'
    : 'the exported variables that the last one had before its last command. Repeat any export or source of that ' +
      'command that you need. Other variables, functions and aliases are gone';
  return `[This ran in a new shell, in ${cwd}. It has ${carried ? variables : 'no variables of the last one'}.]`;
}
