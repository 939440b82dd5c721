import { expect, test } from 'vitest';
import { installCommand, managerOf, packagesFor } from './system-packages.mjs';

test.each([
  ['VERSION_ID="12"\nID=debian\n', 'apt'],
  ['ID=linuxmint\nID_LIKE="ubuntu debian"\n', 'apt'],
  ['ID="rocky"\nID_LIKE="rhel centos fedora"\n', 'dnf'],
  ['ID=manjaro\nID_LIKE=arch\n', 'pacman'],
  ['ID=nixos\n', undefined],
])('%j uses %s', (osRelease, manager) => {
  expect(managerOf(osRelease)).toBe(manager);
});

const needs = ['libatk-1.0.so.0', 'libgtk-3.so.0', 'libnspr4.so', 'libnss3.so', 'libasound.so.2', 'Xvfb', 'zsh'];

test.each([
  ['apt', false, 'sudo apt-get update && sudo apt-get install -y libgtk-3-0 libnss3 libasound2 xvfb zsh'],
  ['apt', true, 'sudo apt-get update && sudo apt-get install -y libgtk-3-0t64 libnss3 libasound2t64 xvfb zsh'],
  ['dnf', false, 'sudo dnf install -y gtk3 nss alsa-lib xorg-x11-server-Xvfb zsh'],
])('one %s command names all that is missing (t64: %s)', (manager, t64, command) => {
  expect(installCommand(packagesFor(needs, manager, t64), manager, false)).toBe(command);
});

test('root is not told to use sudo', () => {
  expect(installCommand(['g++'], 'apt', true)).toBe('apt-get update && apt-get install -y g++');
});
