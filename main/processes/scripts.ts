/** What runs in a process or worker of its own: the source of each, which is built as `out/main/<name>.js`. */
export const SCRIPTS = {
  activity: 'main/chat/activity/worker-main.ts',
  archive: 'main/chat/archive/worker-main.ts',
  check: 'main/cli/index.ts',
  codebase: 'main/workspace/codebase/worker-main.ts',
  extension: 'main/extensions/host/main.ts',
  model: 'main/models/built-in/process-main.ts',
  pages: 'main/web/reading/worker-main.ts',
  reaper: 'main/processes/reaper-main.ts',
  sandbox: 'main/terminal/sandbox/process-main.ts',
  tsserver: 'main/workspace/language/tsserver/process-main.ts',
  undo: 'main/workspace/undo/worker-main.ts',
};

export type ScriptName = keyof typeof SCRIPTS;
