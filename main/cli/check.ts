import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { messageOf } from '../../preload/contract/errors.ts';
import type { ShellKind, Verdict } from '../../preload/contract/permissions.ts';
import { visible } from '../../preload/contract/text.ts';
import { programName } from '../shell/part.ts';
import { lookUp } from '../shell/programs/program.ts';
import { createChecker } from './checker.ts';

const USAGE = `Usage: belay check [--workspace DIR] [--shell NAME] [--level LEVEL] [--user-data-dir DIR] [--json] COMMAND

Prints whether Belay would run COMMAND unasked, and why. The command is not run.
Exits with 0 if it would run, 1 if it would ask and 2 on a mistake.

  --workspace DIR      The open folder, in which the command would start. Default: the current one
  --shell NAME         bash, zsh, fish or pwsh. Default: the shell that chats use
  --level LEVEL        ask or sandbox. Default: the workspace's
  --user-data-dir DIR  Where your settings and saved approvals are
  --json               Print JSON. Without COMMAND, read lines of {"command": "…"} and answer each on a line
`;

const shells: Record<string, ShellKind> = {
  bash: 'bash',
  zsh: 'zsh',
  fish: 'fish',
  pwsh: 'pwsh',
  powershell: 'pwsh',
  sh: 'other',
  dash: 'other',
  cmd: 'other',
};
const marks = { allowed: '✓', flagged: '!', uncovered: '?' };
const request = z.object({ command: z.string() });

export interface Streams {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: NodeJS.WritableStream;
  stderr: NodeJS.WritableStream;
}

function describe({ decision, reasons }: Verdict): string {
  const lines = reasons.map(({ outcome, subject, text }) => `  ${marks[outcome]} ${subject.slice(0, 200)}: ${text}`);
  return `${[decision, ...lines].map((line) => visible(line).replaceAll('\n', '⏎')).join('\n')}\n`;
}

function shellNamed(name: string): ShellKind {
  const kind = lookUp(shells, programName(name));
  if (!kind) throw new Error(`There is no shell "${name}". Use bash, zsh, fish or pwsh.`);
  return kind;
}

/** `belay check`. Returns the exit code. */
export async function check(args: string[], { stdin, stdout, stderr }: Streams): Promise<number> {
  const text = { type: 'string' } as const;
  const options = {
    workspace: text,
    shell: text,
    level: text,
    'user-data-dir': text,
    json: { type: 'boolean' },
    help: { type: 'boolean', short: 'h' },
  } as const;
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (values.help) {
      stdout.write(USAGE);
      return 0;
    }
    const [command] = positionals;
    // Joining words would lose their quotes, and so judge another command.
    if (positionals.length > 1) throw new Error('Put the command in quotes, as one argument.');
    if (command === undefined && !values.json) throw new Error(`No command was given.\n\n${USAGE}`);
    const { level } = values;
    if (level !== undefined && level !== 'ask' && level !== 'sandbox')
      throw new Error(`There is no level "${level}" to check. Use ask or sandbox.`);
    const { judge, notes } = createChecker({
      variables: process.env,
      level,
      workspace: resolve(values.workspace ?? '.'),
      userData: values['user-data-dir'] && resolve(values['user-data-dir']),
      shell: values.shell === undefined ? undefined : shellNamed(values.shell),
    });
    for (const note of notes) stderr.write(`belay: ${visible(note)}\n`);

    if (command !== undefined) {
      const verdict = await judge(command);
      stdout.write(values.json ? `${JSON.stringify(verdict)}\n` : describe(verdict));
      return verdict.decision === 'ask' ? 1 : 0;
    }
    let [number, exitCode] = [0, 0];
    for await (const line of createInterface({ input: stdin, crlfDelay: Infinity })) {
      number++;
      if (!line.trim()) continue;
      let verdict: Verdict;
      try {
        verdict = await judge(request.parse(JSON.parse(line.trim())).command);
      } catch (error) {
        // It still gets a line, so that answers stay in step with questions.
        const why = `Line ${number}: ${error instanceof z.ZodError ? 'expected {"command": "…"}' : messageOf(error)}`;
        stderr.write(`belay: ${visible(why)}\n`);
        [verdict, exitCode] = [{ decision: 'ask', reasons: [{ subject: '', outcome: 'uncovered', text: why }] }, 2];
      }
      stdout.write(`${JSON.stringify(verdict)}\n`);
    }
    return exitCode;
  } catch (error) {
    const message = messageOf(error).replace(
      /^(Unknown option '.*?').*/s,
      '$1. Put the command in quotes, or see --help.',
    );
    stderr.write(`belay: ${message}\n`);
    return 2;
  }
}
