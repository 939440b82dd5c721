import { dialog } from 'electron';
import type { activityRequests } from '../../preload/contract/activity.ts';
import { proposalsFor, settleProposal } from '../chat/activity/proposals.ts';
import type { Backend } from '../chat/backend.ts';
import type { Handlers } from './ipc.ts';
import type { View } from './view.ts';

export function activityHandlers(backend: Backend, view: View): Pick<Handlers, keyof typeof activityRequests> {
  return {
    'activity.list': ({ filter, limit }) => backend.activity.list(filter, limit),
    'activity.export': async (filter) => {
      const { canceled, filePath: file } = await dialog.showSaveDialog(view.window, {
        defaultPath: 'belay-activity.jsonl',
        filters: [{ name: 'JSON Lines', extensions: ['jsonl'] }],
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      return canceled ? null : { file, count: await backend.activity.export(filter, file) };
    },
    'activity.proposals': () => proposalsFor(backend, view.workspace),
    'activity.settle': (choice) => settleProposal(backend, view.workspace, choice),
  };
}
