import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Variables } from '../../processes/environment.ts';
import { attempt } from '../../processes/process-table.ts';
import { findProgram } from '../shells.ts';

/** .NET, and so PowerShell, keeps its locks here whatever `TMPDIR` says. Hiding the folder gives it one in memory. */
export function dotnetFolder(PATH: string, isShell: boolean): string[] {
  const folders = ['/tmp/.dotnet', '/tmp/.dotnet/shm'];
  if (!isShell && !['pwsh', 'dotnet'].some((name) => findProgram(name, { PATH }))) return [];
  // As .NET would make them.
  for (const folder of folders) if (attempt(() => mkdirSync(folder, { recursive: true }))) chmodSync(folder, 0o777);
  return folders.slice(1);
}

/** PowerShell makes these at its first start, and gives up if it cannot. */
export function makePowerShellFolders({ XDG_DATA_HOME, XDG_CONFIG_HOME }: Variables): void {
  const [data, config] = [
    XDG_DATA_HOME || join(homedir(), '.local/share'),
    XDG_CONFIG_HOME || join(homedir(), '.config'),
  ];
  for (const folder of [join(data, 'powershell/Modules'), join(config, 'powershell')])
    attempt(() => mkdirSync(folder, { recursive: true }));
}
