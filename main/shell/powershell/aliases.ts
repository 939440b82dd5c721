function table(entries: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(entries).flatMap(([name, aliases]) => aliases.split(' ').map((one) => [one, name])));
}

/** The built-in aliases of the cmdlets that have a table, and of those that a `false` rule is likely to name. */
const EVERYWHERE = table({
  'Clear-Content': 'clc',
  'Clear-Item': 'cli',
  'Clear-ItemProperty': 'clp',
  'Copy-Item': 'copy cpi',
  'Enter-PSSession': 'etsn',
  'Export-Csv': 'epcsv',
  'ForEach-Object': '% foreach',
  'Format-Custom': 'fc',
  'Format-List': 'fl',
  'Format-Table': 'ft',
  'Format-Wide': 'fw',
  'Get-ChildItem': 'dir gci',
  'Get-Clipboard': 'gcb',
  'Get-Command': 'gcm',
  'Get-Content': 'gc type',
  'Get-Item': 'gi',
  'Get-ItemProperty': 'gp',
  'Get-Location': 'gl pwd',
  'Get-Member': 'gm',
  'Get-Process': 'gps',
  'Get-Unique': 'gu',
  'Get-Variable': 'gv',
  'Group-Object': 'group',
  'Import-Csv': 'ipcsv',
  'Import-Module': 'ipmo',
  'Invoke-Command': 'icm',
  'Invoke-Expression': 'iex',
  'Invoke-History': 'ihy r',
  'Invoke-Item': 'ii',
  'Invoke-RestMethod': 'irm',
  'Invoke-WebRequest': 'iwr',
  'Measure-Object': 'measure',
  'Move-Item': 'mi move',
  'New-Alias': 'nal',
  'New-Item': 'ni',
  'New-PSDrive': 'ndr',
  'New-Variable': 'nv',
  'Out-Host': 'oh',
  'Pop-Location': 'popd',
  'Push-Location': 'pushd',
  'Remove-Item': 'del erase rd ri',
  'Remove-ItemProperty': 'rp',
  'Remove-Variable': 'rv',
  'Rename-Item': 'ren rni',
  'Resolve-Path': 'rvpa',
  'Select-Object': 'select',
  'Select-String': 'sls',
  'Set-Alias': 'sal',
  'Set-Item': 'si',
  'Set-ItemProperty': 'sp',
  'Set-Location': 'cd chdir sl',
  'Set-Variable': 'set sv',
  'Start-Job': 'sajb',
  'Start-Process': 'saps',
  'Stop-Process': 'spps',
  'Where-Object': '? where',
  'Write-Output': 'echo',
});

/** Elsewhere these names are left to the system's programs. */
const ON_WINDOWS = table({
  'Add-Content': 'ac',
  'Compare-Object': 'compare diff',
  'Copy-Item': 'cp',
  'Get-ChildItem': 'ls',
  'Get-Content': 'cat',
  'Get-Process': 'ps',
  'Move-Item': 'mv',
  'Remove-Item': 'rm rmdir',
  'Sort-Object': 'sort',
  'Start-Process': 'start',
  'Start-Sleep': 'sleep',
  'Stop-Process': 'kill',
  'Tee-Object': 'tee',
  'Write-Output': 'write',
});

/** Aliases in Windows PowerShell 5.1, and programs in later versions. */
const BY_VERSION = table({ 'Invoke-WebRequest': 'curl wget', 'Set-Content': 'sc' });

export function builtInAlias(name: string, isWindows: boolean): string | undefined {
  return EVERYWHERE.get(name) ?? (isWindows ? ON_WINDOWS.get(name) : undefined);
}

export function possibleAlias(name: string, isWindows: boolean): string | undefined {
  return isWindows ? BY_VERSION.get(name) : undefined;
}
