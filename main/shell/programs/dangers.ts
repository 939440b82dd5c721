import { words } from './options.ts';

interface Danger {
  /** A key of `chat.tools.terminal.autoApprove`. */
  key: string;
  does: string;
}

/** A command with one of these options anywhere after its leading words. */
function withOption(start: string, options: string): string {
  return `/^${start} (.* )?(${options})( |=|$)/s`;
}

/** A cluster of short options that holds one of these letters. The lookahead keeps the match linear. */
function short(letters: string): string {
  return `-(?=[a-zA-Z]*[${letters}])[a-zA-Z]+`;
}

/** Git takes any abbreviation that is not ambiguous, so long options are matched by their start. */
const KEYS: Record<string, string[]> = {
  'Deletes files': [
    ...words('rm rmdir unlink shred del erase rd ri Remove-Item'),
    'git rm',
    withOption('find', '-delete'),
    withOption('rsync', '--del[a-z-]*|--remove-source-files'),
  ],
  'Overwrites files or disks': [
    ...words('dd truncate fdisk parted wipefs Clear-Content clc Clear-Disk Format-Volume'),
    '/^mkfs\\b/',
  ],
  'Discards uncommitted work': [
    'git restore',
    'git stash drop',
    'git stash clear',
    `/^git clean(?! (-[dxX]*n[dxX]*|--dry-run)( -[dxX]+)*$)( |$)/`,
    withOption('git reset', '--h[a-z]*|--me[a-z]*'),
    withOption('git checkout', `--|\\.\\.?/?|--f[a-z]*|--ours|--theirs|--pa[a-z-]*|${short('fpB')}`),
    withOption('git switch', `--di[a-z-]*|--f[a-z-]*|${short('fC')}`),
    'git worktree remove',
  ],
  'Deletes or overwrites branches, tags or history': [
    withOption('git branch', `--d[a-z]*|--forc?e?|--mov?e?|${short('dDfmMC')}`),
    withOption('git tag', `--d[a-z]*|--forc?e?|${short('df')}`),
    withOption('git push', `--for[a-z-]*|--de[a-z]*|--mi[a-z]*|--pru[a-z]*|[+:][^ ]+|${short('df')}`),
    withOption('git update-ref', '-d'),
    '/^git remote (remove|rm)( |$)/',
    '/^git reflog (expire|delete|drop)( |$)/',
    'git filter-branch',
    'git filter-repo',
    'git prune',
  ],
  'Stops processes': words('kill killall pkill Stop-Process spps taskkill taskkill.exe'),
  'Shuts down the computer': words('shutdown reboot halt poweroff Stop-Computer Restart-Computer'),
  "Runs with another user's rights": words('sudo doas su pkexec run0 runas'),
  'Changes permissions or properties': words('chmod chown chgrp icacls takeown Set-ItemProperty sp Set-Acl'),
  'Runs text as a command': words('eval xargs Invoke-Expression iex'),
  'Runs another program': [
    withOption('find', '-exec|-execdir|-ok|-okdir'),
    withOption('rg', '--pre|--hostname-bin'),
    withOption('sort', '--co[a-z-]*'),
  ],
  'Downloads from the network, and what it gets may try to steer the model': words(
    'curl wget Invoke-RestMethod Invoke-WebRequest irm iwr',
  ),
};

/** The default `false` rules. */
export const dangers: Danger[] = Object.entries(KEYS).flatMap(([does, keys]) => keys.map((key) => ({ key, does })));
