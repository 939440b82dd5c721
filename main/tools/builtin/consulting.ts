import { isAbsolute } from 'node:path';
import { z } from 'zod';
import type { CallLabel } from '../../../preload/contract/chat.ts';
import { messageOf } from '../../../preload/contract/errors.ts';
import type { Effect } from '../../../preload/contract/permissions.ts';
import { unlessAborted } from '../../processes/waiting.ts';
import { projectFiles } from '../../workspace/language/disk.ts';
import { configuredServers, isCode } from '../../workspace/language/known-servers.ts';
import { commandLineOf, isInWorkspace, savedLineOf } from '../../workspace/language/launch.ts';
import type { Job, Session } from '../../workspace/language/session.ts';
import { absolutePath, contains, isBroadFolder, realPath, statOf } from '../../workspace/paths.ts';
import type { PreparedCall, ToolContext, ToolResult } from '../tool.ts';
import { pathInput } from './files.ts';

export const pathsInput = z.array(pathInput).max(1000).optional();

type Gaps = [why: string, paths: string[]][];

export interface Workspace {
  root: string;
  /** Whether a result may show what is in a file. */
  shows: (path: string) => boolean;
  /** Whether a result must not even name it. */
  hides: (path: string) => boolean;
  /** The code in some files and folders, or in all of the workspace. With a word, only folders' files that hold it. */
  code: (written: readonly string[] | undefined, word?: string) => Promise<{ files: string[]; gaps: Gaps }>;
}

/** Puts a question to each server that has files, and returns the answers and the files that got none. */
type AskServers = <Answer>(
  question: (session: Session, files: string[], job: Job) => Promise<Answer>,
) => Promise<{ answers: Answer[]; gaps: Gaps }>;

interface Consultation {
  files: string[];
  run: (ask: AskServers) => Promise<ToolResult>;
}

function workspaceOf(context: ToolContext, signal: AbortSignal): Workspace {
  const { root } = context;
  if (root === null || isBroadFolder(root)) throw new Error('Language servers need a project folder as the workspace.');
  const conceal = context.concealer(root);
  const shows = (path: string): boolean => isAbsolute(path) && contains(root, path) && !conceal(path);
  const code: Workspace['code'] = async (written, word) => {
    const specs = configuredServers(context.settings());
    const files: string[][] = [];
    const gaps: Gaps = [];
    for (const name of written?.length ? written : [root]) {
      const given = absolutePath(name, root);
      // Resolving a network path would already reach for the network.
      const path = given.startsWith('\\\\') && !contains(root, given) ? given : realPath(given);
      if (!contains(root, path)) gaps.push(['outside the workspace', [given]]);
      else if (statOf(path)?.isDirectory())
        files.push((await projectFiles(path, word, signal)).filter((file) => isCode(file, specs) && shows(file)));
      else if (conceal(path)) gaps.push(['secret files are left out', [given]]);
      else if (!statOf(path)) gaps.push(['it does not exist', [given]]);
      else files.push([path]);
    }
    return { files: [...new Set(files.flat())], gaps };
  };
  return { root, shows, hides: conceal, code };
}

/** What the calls that ask language servers have in common. Starting one is an effect; using a running one is not. */
export function consulting(
  label: CallLabel,
  context: ToolContext,
  choose: (workspace: Workspace) => Promise<Consultation>,
): PreparedCall {
  const complete = async (signal: AbortSignal): Promise<PreparedCall> => {
    const workspace = workspaceOf(context, signal);
    const { root } = workspace;
    const { files, run } = await choose(workspace);
    const planning = context.languageServers.plan(root, configuredServers(context.settings()), files);
    const { shares, unserved } = await unlessAborted(planning, signal);
    const starts = shares
      .filter(({ running }) => !running)
      .map(({ launch }) => ({
        kind: 'language-server' as const,
        subject: launch.spec.name,
        commandLine: commandLineOf(launch),
        savedAs: savedLineOf(launch),
        inWorkspace: isInWorkspace(launch),
      }))
      .toSorted((a, b) => a.subject.localeCompare(b.subject));
    const names = new Intl.ListFormat('en').format(starts.map(({ subject }) => subject));
    const effects: Effect[] = starts.length > 0 ? starts : [{ kind: 'read', path: root }];
    return {
      effects,
      label,
      question: names ? `Start the ${names} language server${starts.length > 1 ? 's' : ''}?` : 'Read this workspace?',
      explanation: names ? 'A server keeps running in this workspace until it is idle.' : undefined,
      preview: () => ({ kind: 'text', text: starts.map(({ commandLine }) => commandLine).join('\n') || root }),
      run: ({ serve, signal }) =>
        serve({ id: 'language-servers', name: 'Language servers' }, ({ onStatus }) =>
          run(async (question) => {
            const gaps: Gaps = [...unserved];
            const answers = await Promise.all(
              shares.map(async (share) => {
                try {
                  return [
                    await question(await context.languageServers.sessionFor(share), share.files, { signal, onStatus }),
                  ];
                } catch (error) {
                  signal.throwIfAborted();
                  // One server's failure leaves the others' answers standing.
                  gaps.push([messageOf(error), share.files]);
                  return [];
                }
              }),
            );
            return { answers: answers.flat(1), gaps };
          }),
        ),
    };
  };
  const incomplete = (): never => {
    throw new Error('The call has not been completed.');
  };
  return { effects: [], label, question: '', preview: incomplete, run: incomplete, complete };
}
