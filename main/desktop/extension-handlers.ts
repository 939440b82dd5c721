import { dialog } from 'electron';
import type { extensionRequests } from '../../preload/contract/extensions.ts';
import type { Backend } from '../chat/backend.ts';
import { Installer } from '../extensions/installer.ts';
import { absolutePath } from '../workspace/paths.ts';
import type { Handlers } from './ipc.ts';
import type { View } from './view.ts';

/** What each request about extensions does. */
export function extensionHandlers({ extensions }: Backend, view: View): Pick<Handlers, keyof typeof extensionRequests> {
  const installer = new Installer(extensions);
  return {
    'extensions.choose': async (kind) => {
      const { filePaths } = await dialog.showOpenDialog(
        view.window,
        kind === 'folder'
          ? { properties: ['openDirectory'] }
          : { properties: ['openFile'], filters: [{ name: 'VS Code extension', extensions: ['vsix'] }] },
      );
      return filePaths[0];
    },
    'extensions.preview': (path) => installer.preview(absolutePath(path, view.workspace)),
    'extensions.install': (token) => (token === null ? installer.cancel() : installer.install(token)),
    'extensions.control': (request) => extensions.control(view.workspace, request),
    'extensions.log': ({ key }) => extensions.session(key, view.workspace).log,
    'extensions.run': ({ key, command, arguments: given }) =>
      extensions.session(key, view.workspace).runCommand(command, given),
    'extensions.reply': ({ id, reply }) => extensions.questions.reply(id, reply),
  };
}
