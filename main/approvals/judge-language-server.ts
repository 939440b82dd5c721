import type { Approval, LanguageServerEffect } from '../../preload/contract/permissions.ts';
import type { Fact } from './facts.ts';
import { byApproval, type Finding, flagged, type Rules, uncovered } from './findings.ts';

/** What a server runs depends on the project, so an approval holds only for the workspace where it was given. */
export function judgeLanguageServer(
  { commandLine, savedAs, inWorkspace }: LanguageServerEffect,
  { approvals }: Rules,
): Finding {
  // Version 0.1.0 saved the command line itself.
  const saved = approvals.find(
    ({ scope, approval }) =>
      scope === 'workspace' &&
      approval.kind === 'language-servers' &&
      approval.commandLines.some((line) => line === savedAs || line === commandLine),
  );
  if (saved) return byApproval('this language server', saved);
  return inWorkspace
    ? flagged('This program is inside the workspace, so it may have come with the project')
    : uncovered('A language server can run this project’s code, such as plugins and build scripts');
}

/** One approval for all the servers that a call would start. */
export function languageServerApprovals(facts: readonly Fact[]): Approval[] {
  const commandLines = facts.flatMap((fact) => (fact.kind === 'language-server' ? [fact.savedAs] : []));
  return commandLines.length > 0 ? [{ kind: 'language-servers', commandLines }] : [];
}
