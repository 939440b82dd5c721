import path from 'node:path';

/** The folders of main/, from the top down. Each may import only those on later steps. */
const steps = [
  ['desktop', 'cli'],
  ['chat'],
  ['models', 'mcp', 'extensions'],
  ['tools'],
  ['approvals', 'terminal', 'web'],
  ['shell', 'workspace'],
  ['settings', 'processes'],
];

/** @param {string} file */
const inContract = (file) => file.startsWith('preload/contract/');

/** @param {string} folder */
const stepOf = (folder) => steps.findIndex((step) => step.includes(folder));

/**
 * @param {string} file
 * @param {string} name
 * @param {string[]} imported
 */
function packageProblem(file, name, imported) {
  if (inContract(file)) return name === 'zod' ? undefined : 'preload/contract imports only zod.';
  if (name !== 'electron' && name !== 'electron-store') return undefined;
  if (file === 'preload/index.ts' && name === 'electron') return undefined;
  if (!file.startsWith('main/desktop/')) return `Only main/desktop imports ${name}.`;
  return imported.includes('ipcRenderer') ? 'Only preload/index.ts imports ipcRenderer.' : undefined;
}

/**
 * @param {string} file
 * @param {string} target
 */
function fileProblem(file, target) {
  if (inContract(target)) return undefined;
  if (inContract(file)) return 'preload/contract imports only zod.';
  if (target.startsWith('resources/') || target === 'package.json') return undefined;
  const [area, from = ''] = file.split('/');
  const [targetArea, to = ''] = target.split('/');
  if (area !== targetArea) return `Outside itself, ${area}/ imports only preload/contract and resources.`;
  if (area !== 'main' || from === to || file === 'main/index.ts') return undefined;
  const unknown = [from, to].find((folder) => stepOf(folder) < 0);
  if (unknown) return `main/${unknown} is on no step in scripts/lint/import-directions.mjs.`;
  return stepOf(from) < stepOf(to) ? undefined : `main/${to} is not below main/${from}. Have main/index.ts hand it in.`;
}

/**
 * Why an import is not allowed, if it is not.
 * @param {string} file From the project's root, with forward slashes.
 * @param {string} specifier
 * @param {string[]} [imported] The names that it takes.
 */
export function importProblem(file, specifier, imported = []) {
  if (!/^(main|preload|renderer)\//.test(file) || /\.test\.\w+$/.test(file)) return undefined;
  if (specifier.startsWith('.')) return fileProblem(file, path.posix.join(file, '..', specifier));
  return packageProblem(file, specifier.split('/')[0] ?? '', imported);
}
