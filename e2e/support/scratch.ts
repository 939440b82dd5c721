import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export type Files = Record<string, string | Buffer>;
export type Scratch = ReturnType<typeof createScratch>;

/** A home folder, a workspace and a data folder of their own, so that no test sees the developer's files or keys. */
export function createScratch() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'belay-')));
  const [home, userData] = [join(base, 'home'), join(base, 'data')];
  const root = join(home, 'project');
  for (const folder of [root, userData]) mkdirSync(folder, { recursive: true });

  /** Paths are relative to the workspace. */
  const write = (files: Files) => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(resolve(root, name)), { recursive: true });
      writeFileSync(resolve(root, name), content);
    }
  };
  // Without this file, zsh opens its first-run menu.
  write({ '../.zshrc': '' });
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^(PATH|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|TMPDIR|TEMP|TMP|SystemRoot|ComSpec|PATHEXT)$/i.test(
      name,
    ),
  );
  return {
    base,
    home,
    root,
    userData,
    variables: {
      ...Object.fromEntries(inherited),
      HOME: home,
      USERPROFILE: home,
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      POWERSHELL_UPDATECHECK: 'Off',
      POWERSHELL_TELEMETRY_OPTOUT: '1',
    } as Record<string, string>,
    write,
    read: (name: string) => readFileSync(resolve(root, name), 'utf8'),
    /** Writes the user's settings. With an address, they name the scripted model there. */
    configure: (modelUrl: string | undefined, settings: object = {}) => {
      const provider = { type: 'openai-compatible', baseUrl: modelUrl, models: ['scripted'] };
      const model = modelUrl && { 'chat.providers': { local: provider }, 'chat.model': 'local/scripted' };
      const localServers = { Ollama: null, 'LM Studio': null, 'llama.cpp': null };
      const all = { 'chat.localServers': localServers, ...model, ...settings };
      write({ [join(userData, 'settings.json')]: JSON.stringify(all, null, 2) });
    },
    remove: () => rmSync(base, { recursive: true, force: true, maxRetries: 10 }),
  };
}
