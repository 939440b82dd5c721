import { dirname } from 'node:path';
import type { Diagnostic, PublishDiagnosticsParams } from 'vscode-languageserver-protocol';
import { counted } from '../../../preload/contract/text.ts';
import { within } from '../../processes/waiting.ts';
import { contains } from '../paths.ts';
import { describeSize } from '../text-file.ts';
import { linesOf, MAX_FILE_BYTES } from './disk.ts';
import { serverFor } from './known-servers.ts';
import type { Job, Session } from './session.ts';

export interface Problem {
  path: string;
  /** Counted from 1, like `column`. */
  line: number;
  column: number;
  severity: 'error' | 'warning';
  message: string;
  /** The text of its line, by which it is known again after an edit has moved it. */
  source: string;
  /** No configuration includes its file, so the project's own build may not see it. */
  loose?: boolean;
}

export interface Check {
  /** Each file that was really checked. */
  checked: Map<string, Problem[]>;
  /** What is wrong with their project files, such as tsconfig.json, which servers report unasked. */
  ofProject: Problem[];
  /** The other files, by the reason. */
  unchecked: Map<string, string[]>;
  doubt?: string;
}

/** Hints and information are an editor's suggestions, and are left out. */
const severities: Partial<Record<number, Problem['severity']>> = { 1: 'error', 2: 'warning' };

/** rust-analyzer's hint on a file that no crate includes, and in which it therefore finds nothing. */
const UNLINKED = 'unlinked-file';

function problemsOf(path: string, diagnostics: readonly Diagnostic[]): Problem[] {
  let lines: string[] | undefined;
  return diagnostics.flatMap(({ range: { start }, severity: level = 1, message, code }) => {
    const severity = severities[level];
    if (!severity) return [];
    const text = (typeof message === 'string' ? message : message.value).replace(/\s*\n\s*/g, ' ');
    const source = (lines ??= linesOf(path))[start.line]?.trim() ?? '';
    const place = { path, line: start.line + 1, column: start.character + 1 };
    return [{ ...place, severity, source, message: code === undefined ? text : `${text} [${code}]` }];
  });
}

/** Checks as many of the files, in their order, as the server's limit and the time allow. */
export async function checkFiles(session: Session, files: readonly string[], ms: number, job: Job): Promise<Check> {
  const { spec } = session.launch;
  const taken = files.slice(0, spec.maxFiles);
  const checked = new Map<string, Problem[]>();
  const unlinked = new Set<string>();
  const configs = new Set<string | undefined>();
  const reportsOnProjects = (): [string, PublishDiagnosticsParams][] =>
    [...session.connection.published].filter(
      ([path, { diagnostics }]) => diagnostics.length > 0 && !serverFor(path, [spec]),
    );
  let readable = taken;
  const inTime = await within(ms, job.signal, (signal) =>
    session.use({ ...job, signal }, async () => {
      readable = await session.load(taken, signal);
      await session.diagnose(readable, signal, (path, diagnostics) => {
        if (signal.aborted) return;
        if (diagnostics.some(({ code }) => code === UNLINKED)) unlinked.add(path);
        else checked.set(path, problemsOf(path, diagnostics));
        const message = `${spec.name}: ${checked.size} of ${counted(readable.length, 'file')}`;
        job.onStatus({ message, fraction: checked.size / readable.length });
      });
      const needsEveryConfig = reportsOnProjects().length > 0;
      for (const [path, problems] of checked) {
        if (problems.length === 0 && !needsEveryConfig) continue;
        const config = await session.configOf(path, signal);
        configs.add(config);
        for (const problem of problems) problem.loose = config === '';
      }
    }),
  );
  const reasonFor = (path: string): string => {
    if (!readable.includes(path)) return `unreadable, or larger than ${describeSize(MAX_FILE_BYTES)}`;
    if (unlinked.has(path)) return `${spec.name} says that no crate includes them`;
    return inTime ? `${spec.name} gave no result for them` : `${spec.name} did not get to them in ${ms / 1000} s`;
  };
  const unchecked = Map.groupBy(
    taken.filter((path) => !checked.has(path)),
    reasonFor,
  );
  if (files.length > taken.length) {
    const limit = `over the limit of ${counted(spec.maxFiles, 'file')} a call for ${spec.name}`;
    unchecked.set(
      `${limit}, which takes the most recently changed first; name them or their folder`,
      files.slice(taken.length),
    );
  }
  // The server also remembers the projects of earlier calls.
  const ofProject = reportsOnProjects()
    .filter(([path]) => configs.has(path) || taken.some((file) => contains(dirname(path), file)))
    .flatMap(([path, { diagnostics }]) => problemsOf(path, diagnostics));
  return { checked, ofProject, unchecked, doubt: session.doubt };
}

/** The problems that are left when each earlier one has accounted for one that says the same. */
export function introduced(before: readonly Problem[], after: readonly Problem[]): Problem[] {
  const old = new Set(before);
  const claims = (isSame: (other: Problem) => boolean): boolean => {
    const match = old.values().find(isSame);
    return match !== undefined && old.delete(match);
  };
  // Those on untouched lines are matched first, so that of two equal messages the new one is reported.
  return after
    .filter(({ message, source }) => !claims((other) => other.message === message && other.source === source))
    .filter(({ message }) => !claims((other) => other.message === message));
}
