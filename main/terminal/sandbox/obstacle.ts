import { execFile } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import type { Variables } from '../../processes/environment.ts';
import { attempt } from '../../processes/process-table.ts';
import { contains, isBroadFolder, realPath } from '../../workspace/paths.ts';
import { findProgram } from '../shells.ts';

export interface Programs {
  bwrap: string;
  socat: string;
  /** Has no folder of the workspace, where contained code could have put a `bwrap` of its own. */
  PATH: string;
}

const TRIAL = '--unshare-user --unshare-pid --unshare-net --ro-bind / / --dev /dev --proc /proc /bin/sh -c :'.split(
  ' ',
);

/** The programs that a sandbox for this workspace needs. If there can be none, it throws what to do about that. */
export async function findPrograms(root: string | null, variables: Variables): Promise<Programs> {
  if (process.platform !== 'linux') throw new Error('The sandbox works only on Linux so far');
  if (root === null) throw new Error('The sandbox needs an open folder');
  if (isBroadFolder(root)) throw new Error('The sandbox needs a project’s folder, and this one holds your home folder');
  const PATH = (variables.PATH ?? '')
    .split(delimiter)
    .filter((entry) => isAbsolute(entry) && !contains(root, entry) && attempt(() => !contains(root, realPath(entry))))
    .join(delimiter);
  const [bwrap, socat] = ['bwrap', 'socat'].map((name) => findProgram(name, { PATH }));
  if (!bwrap || !socat) {
    const missing = [!bwrap && 'bubblewrap', !socat && 'socat'].filter(Boolean);
    throw new Error(
      `The sandbox needs ${missing.join(' and ')}. On Debian or Ubuntu: sudo apt install ${missing.join(' ')}`,
    );
  }
  const refusal = await new Promise<string | undefined>((resolve) => {
    execFile(bwrap, TRIAL, { timeout: 10_000, env: {} }, (error, _output, errors) =>
      resolve(error ? errors.trim() || error.message : undefined),
    );
  });
  if (refusal) throw new Error(`The sandbox needs user namespaces, which this system does not give it (${refusal})`);
  return { bwrap, socat, PATH };
}
