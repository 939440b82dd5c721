import { join } from 'node:path';

const project = join(import.meta.dirname, '../..');

/** Where a backend that runs from source finds its workers and resources. */
export const sources = {
  resources: join(project, 'resources'),
  reaperScript: join(project, 'main/processes/reaper-main.ts'),
  codebaseScript: join(project, 'main/workspace/codebase/worker-main.ts'),
  activityScript: join(project, 'main/chat/activity/worker-main.ts'),
  archiveScript: join(project, 'main/chat/archive/worker-main.ts'),
  undoScript: join(project, 'main/workspace/undo/worker-main.ts'),
  sandboxScript: join(project, 'main/terminal/sandbox/process-main.ts'),
  pagesScript: join(project, 'main/web/reading/worker-main.ts'),
  extensionScript: join(project, 'main/extensions/host/main.ts'),
  modelScript: join(project, 'main/models/built-in/process-main.ts'),
};
