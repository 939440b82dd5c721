import type { Access } from '../usage.ts';

/** Each list of parameters is separated by spaces. Aliases follow a name after a slash. */
export interface Cmdlet {
  /** The parameters that need no name, in order. The last takes all that remain if `rest` is set. */
  positions?: string;
  rest?: true;
  switches?: string;
  /** Parameters whose value does not matter. */
  values?: string;
  /** Parameters that take properties or script blocks, which must be written out. */
  code?: string;
  /** What it does to `Path` and `LiteralPath`, or to the parameters in `paths`. */
  access?: Access;
  paths?: string;
  /** What it sends down the pipeline: text, some of its input, or the files at its paths. Otherwise anything. */
  output?: 'text' | 'input' | 'items' | 'children';
  moves?: true;
}

export const PATHS = 'Path LiteralPath/PSPath/LP';
export const COMMON = { switches: 'Verbose/vb', values: 'ErrorAction/ea WarningAction/wa' };
/** These look like abbreviations, but stand for common parameters that are not listed. */
export const TAKEN = new Set('cf d db de ev iv ob ov pv wi wv'.split(' '));

const COMPARISONS = 'EQ NE GT GE LT LE Like NotLike Match NotMatch Contains NotContains In NotIn'
  .split(' ')
  .map((name) => `${name}/I${name} C${name}`)
  .join(' ');
const FORMAT: Cmdlet = { positions: 'Property', code: 'Property GroupBy', output: 'text' };
const CONTENT: Cmdlet = { positions: 'Path Value', switches: 'NoNewline', values: 'Value Encoding', access: 'write' };

/** Only what is harmless is listed. */
export const CMDLETS: Record<string, Cmdlet> = {
  'Get-ChildItem': {
    positions: 'Path Filter',
    switches: 'Recurse/s Force Name File/af Directory/ad Hidden/ah/h',
    values: 'Filter Include Exclude Depth Attributes',
    access: 'list',
    output: 'children',
  },
  'Get-Item': { positions: 'Path', switches: 'Force', values: 'Include Exclude', access: 'list', output: 'items' },
  'Test-Path': { positions: 'Path', switches: 'IsValid', values: 'PathType/Type Include Exclude', access: 'list' },
  'Resolve-Path': { positions: 'Path', switches: 'Relative', access: 'list' },
  'Get-Location': {},
  'Set-Location': { positions: 'Path', switches: 'PassThru', access: 'list', moves: true },
  'Push-Location': { positions: 'Path', switches: 'PassThru', access: 'list', moves: true },

  'Get-Content': {
    positions: 'Path',
    switches: 'Raw Force AsByteStream',
    values: 'TotalCount/First/Head Tail/Last ReadCount Encoding Delimiter Include Exclude',
    access: 'read',
    output: 'text',
  },
  'Select-String': {
    positions: 'Pattern Path',
    switches: 'SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis',
    values: 'Pattern Context Encoding Include Exclude',
    access: 'read',
    output: 'text',
  },
  'Get-FileHash': { positions: 'Path Algorithm', values: 'Algorithm', access: 'read' },
  'Import-Csv': { positions: 'Path Delimiter', values: 'Delimiter Header Encoding', access: 'read' },

  'Set-Content': CONTENT,
  'Add-Content': CONTENT,
  'Out-File': {
    positions: 'FilePath Encoding',
    switches: 'Append NoClobber NoNewline',
    values: 'Encoding Width InputObject',
    access: 'write',
    paths: 'FilePath/Path LiteralPath/PSPath/LP',
  },
  'Tee-Object': {
    positions: 'FilePath',
    switches: 'Append',
    values: 'InputObject',
    access: 'write',
    paths: 'FilePath/Path LiteralPath/PSPath/LP',
    output: 'input',
  },

  'Where-Object': {
    positions: 'Property Value',
    switches: `${COMPARISONS} Not`,
    values: 'Value',
    code: 'Property FilterScript',
    output: 'input',
  },
  'ForEach-Object': { positions: 'Process', rest: true, code: 'Process Begin End MemberName' },
  'Select-Object': {
    positions: 'Property',
    switches: 'Unique',
    values: 'First Last Skip SkipLast Index',
    code: 'Property ExpandProperty ExcludeProperty',
    output: 'input',
  },
  'Sort-Object': {
    positions: 'Property',
    switches: 'Descending Unique CaseSensitive Stable',
    values: 'Top Bottom',
    code: 'Property',
    output: 'input',
  },
  'Group-Object': { positions: 'Property', switches: 'NoElement CaseSensitive', code: 'Property' },
  'Measure-Object': {
    positions: 'Property',
    switches: 'Sum Average Maximum Minimum Line Word Character IgnoreWhiteSpace',
    code: 'Property',
  },
  'Compare-Object': {
    positions: 'ReferenceObject DifferenceObject',
    switches: 'IncludeEqual ExcludeDifferent CaseSensitive PassThru',
    values: 'ReferenceObject DifferenceObject SyncWindow',
    code: 'Property',
  },
  'Get-Unique': { switches: 'AsString', output: 'input' },
  'Get-Member': { positions: 'Name', values: 'Name MemberType/Type' },

  'Format-Table': { ...FORMAT, switches: 'AutoSize Wrap HideTableHeaders' },
  'Format-List': FORMAT,
  'Format-Custom': { ...FORMAT, values: 'Depth' },
  'Format-Wide': { ...FORMAT, switches: 'AutoSize', values: 'Column' },
  'ConvertFrom-Json': { positions: 'InputObject', switches: 'AsHashtable', values: 'InputObject Depth' },
  'ConvertTo-Json': { positions: 'InputObject', switches: 'Compress', values: 'InputObject Depth', output: 'text' },
  'ConvertFrom-Csv': { positions: 'InputObject Delimiter', values: 'InputObject Delimiter Header' },
  'ConvertTo-Csv': { switches: 'NoTypeInformation', values: 'Delimiter', output: 'text' },
  'Out-String': { switches: 'Stream NoNewline', values: 'Width InputObject', output: 'text' },
  'Out-Host': {},
  'Out-Null': {},
  'Write-Output': { positions: 'InputObject', rest: true, switches: 'NoEnumerate', values: 'InputObject' },
  'Write-Host': {
    positions: 'Object',
    rest: true,
    switches: 'NoNewline',
    values: 'Object Separator ForegroundColor BackgroundColor',
  },
  'Write-Warning': { positions: 'Message', values: 'Message' },

  'Split-Path': { positions: 'Path', switches: 'Parent Leaf LeafBase Extension IsAbsolute', values: 'Path' },
  'Join-Path': { positions: 'Path ChildPath', rest: true, values: 'Path ChildPath' },
  'Get-Date': { positions: 'Date', switches: 'AsUTC', values: 'Date Format UFormat' },
  'Get-Random': { positions: 'Maximum', values: 'Maximum Minimum Count' },
  'Start-Sleep': { positions: 'Seconds', values: 'Seconds Milliseconds/ms' },
};

/** `ForEach-Object Name` calls `Name` if it is a method. These never are. */
export const PROPERTIES = new Set(
  `attributes basename count creationtime directory directoryname extension filename fullname group groups hash keys
  lastwritetime length line linenumber matches mode name parent path value values`.split(/\s+/),
);

/** The default rules that PowerShell adds to those for programs. */
export const cmdletRuleNames: readonly string[] = [...Object.keys(CMDLETS), 'findstr'];
