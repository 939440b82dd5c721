import { existsSync, readFileSync } from 'node:fs';

/** @typedef {'apt' | 'dnf' | 'pacman' | 'brew'} Manager */

/** @type {Record<Manager, string>} */
const installers = {
  apt: 'sudo apt-get update && sudo apt-get install -y',
  dnf: 'sudo dnf install -y',
  pacman: 'sudo pacman -S --needed',
  brew: 'brew install',
};

/** @type {Record<string, Manager>} */
const managers = { debian: 'apt', ubuntu: 'apt', fedora: 'dnf', rhel: 'dnf', arch: 'pacman' };

/**
 * The packages of programs that are not named after them.
 * @type {Record<string, Partial<Record<Manager, string>>>}
 */
const programs = {
  bwrap: { apt: 'bubblewrap', dnf: 'bubblewrap', pacman: 'bubblewrap' },
  'c++': { apt: 'g++', dnf: 'gcc-c++', pacman: 'gcc' },
  python3: { pacman: 'python' },
  Xvfb: { apt: 'xvfb', dnf: 'xorg-x11-server-Xvfb', pacman: 'xorg-server-xvfb' },
};

/**
 * The packages of Electron's libraries. GTK brings all those that are not listed.
 * @type {[RegExp, Partial<Record<Manager, string>>][]}
 */
const libraries = [
  [/^lib(nss|nspr|smime)/, { apt: 'libnss3', dnf: 'nss', pacman: 'nss' }],
  [/^libasound/, { apt: 'libasound2', dnf: 'alsa-lib', pacman: 'alsa-lib' }],
  [/^libgbm/, { apt: 'libgbm1', dnf: 'mesa-libgbm', pacman: 'mesa' }],
  [/^libudev/, { apt: 'libudev1', dnf: 'systemd-libs', pacman: 'systemd-libs' }],
  [/^lib.*\.so/, { apt: 'libgtk-3-0', dnf: 'gtk3', pacman: 'gtk3' }],
];

/** @param {string} osRelease The text of /etc/os-release. */
export function managerOf(osRelease) {
  const ids = [...osRelease.matchAll(/^ID(?:_LIKE)?=["']?([^"'\n]*)/gm)].flatMap((match) => match[1]?.split(' ') ?? []);
  return ids.map((id) => managers[id]).find(Boolean);
}

export function localManager() {
  if (process.platform === 'darwin') return 'brew';
  return existsSync('/etc/os-release') ? managerOf(readFileSync('/etc/os-release', 'utf8')) : undefined;
}

/**
 * @param {string[]} needs Programs, and libraries by file name.
 * @param {Manager} manager
 * @param {boolean} t64 Whether this release renamed libraries for 64-bit time, as Debian 13 and Ubuntu 24.04 did.
 */
export function packagesFor(needs, manager, t64) {
  const names = needs.map((need) => {
    const name = (programs[need] ?? libraries.find(([pattern]) => pattern.test(need))?.[1])?.[manager] ?? need;
    return t64 && ['libasound2', 'libgtk-3-0'].includes(name) ? `${name}t64` : name;
  });
  return [...new Set(names)];
}

/**
 * @param {string[]} packages
 * @param {Manager} manager
 * @param {boolean} asRoot
 */
export function installCommand(packages, manager, asRoot) {
  const command = [installers[manager], ...packages].join(' ');
  return asRoot ? command.replaceAll('sudo ', '') : command;
}
