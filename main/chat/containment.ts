import type { ChatSummary } from '../../preload/contract/chat.ts';
import { allowAll, decide } from '../approvals/decide.ts';
import type { Rules } from '../approvals/findings.ts';
import { approvalsIn } from '../approvals/gate.ts';
import { isDeniedHost } from '../approvals/judge-host.ts';
import type { Containment } from '../approvals/placement.ts';
import type { ChatShell, ChatShellOptions } from '../terminal/chat-shell.ts';
import { ChatSandbox } from '../terminal/sandbox/chat-sandbox.ts';
import { runInTerminal } from '../tools/builtin/run-in-terminal.ts';
import { namesOf } from '../tools/tool.ts';
import type { ChatServices } from './services.ts';

/** A chat's sandbox, whose hosts the chat's rules decide. */
export function sandboxFor(
  { sandboxes, terminals, settingsFiles, store }: ChatServices,
  chat: () => ChatSummary,
): Pick<ChatShellOptions, 'sandbox' | 'contains'> {
  const { id, workspace } = chat();
  const rulesNow = (): Rules => ({
    settings: settingsFiles.read(workspace),
    level: chat().level,
    approvals: approvalsIn(store, { chat: id, workspace, always: '' }),
  });
  return {
    contains: () => sandboxes.isOn(workspace) && !allowAll(rulesNow()),
    sandbox: new ChatSandbox(workspace, sandboxes, terminals, async (subject) => {
      const rules = rulesNow();
      if (isDeniedHost(subject, rules.settings)) return 'deny';
      const { decision } = decide({ toolNames: namesOf(runInTerminal), facts: [{ kind: 'connect', subject }] }, rules);
      return decision === 'ask' ? 'ask' : 'allow';
    }),
  };
}

/** The sandbox as a chat's gate sees it, if the level is on. */
export function containmentOf(shell: ChatShell, signal: AbortSignal): Containment | undefined {
  const { sandbox } = shell;
  if (!sandbox.isOn) return undefined;
  return {
    shell: ({ background = false }) => shell.state(background, signal, true),
    hides: (real) => sandbox.site.boundary.hides(real),
    shows: (real) => sandbox.site.boundary.shows(real),
    mayWrite: (real) => sandbox.site.boundary.mayWrite(real),
    suspicions: (folders) => sandbox.site.suspicions(folders),
    trackedSecret: () => sandbox.site.trackedSecret(),
    obstacle: () => sandbox.obstacle(),
  };
}
