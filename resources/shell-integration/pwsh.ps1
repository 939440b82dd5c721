# Read by PowerShell after the user's profile. docs/terminals.md describes the marks. It must run on version 5.1 too.
$Global:__BelayState = @{ Nonce = $env:BELAY_NONCE; File = $env:BELAY_COMMAND_FILE; Owner = $env:BELAY_OWNER; Code = 0; Ok = $true }
Remove-Item Env:BELAY_NONCE, Env:BELAY_COMMAND_FILE, Env:BELAY_FLAGS, Env:BELAY_SCRIPT -ErrorAction Ignore

function Global:__BelayMark([string] $Kind, [string] $Payload) {
    $nonce = $Global:__BelayState.Nonce
    [Console]::Write("$([char]27)]633;$Kind;$nonce;$Payload;$nonce$([char]7)")
}

function Global:__BelayVariables {
    $variables = [Environment]::GetEnvironmentVariables()
    $lines = foreach ($name in $variables.Keys) {
        $quoted = foreach ($text in $name, $variables[$name]) {
            [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text)
        }
        "[Environment]::SetEnvironmentVariable('$($quoted[0])', '$($quoted[1])')"
    }
    __BelayMark V ($lines -join ';')
}

Import-Module PSReadLine -ErrorAction Ignore
if (Get-Module PSReadLine) {
    $Global:__BelayState.ReadLine = $function:PSConsoleHostReadLine
    $Global:__BelayState.AddToHistory = (Get-PSReadLineOption).AddToHistoryHandler
    Set-PSReadLineOption -AddToHistoryHandler {
        param([string] $Line)
        if ($Line.EndsWith('. __belay')) { return $false }
        if ($Global:__BelayState.AddToHistory) { return $Global:__BelayState.AddToHistory.Invoke($Line) }
        $true
    }
} else {
    $Global:__BelayState.ReadLine = { $Host.UI.ReadLine() }
}

# The host calls this for every line, so the marks do not depend on the prompt function.
function Global:PSConsoleHostReadLine {
    $code = if ($?) { 0 } elseif (Test-Path Variable:Global:LASTEXITCODE) { [Math]::Max(1, [int] $Global:LASTEXITCODE) } else { 1 }
    __BelayMark D "$code;$($PWD.ProviderPath)"
    __BelayMark B
    $line = & $Global:__BelayState.ReadLine
    if ("$line".Trim()) { __BelayMark C }
    $line
}

# Dot-sourced, so that the command's variables outlive it.
function Global:__belay {
    $env:BELAY_OWNER = $Global:__BelayState.Owner
    $Global:LASTEXITCODE = 0
    $Global:__BelayState.Code = 130
    $Global:__BelayState.Ok = $true
    $Global:__BelayState.Preference = $ErrorActionPreference
    __BelayMark C agent
    try {
        $Global:__BelayState.Text = [IO.File]::ReadAllText($Global:__BelayState.File)
        # Parsed alone first, so that the line added below cannot complete an unfinished command.
        $null = [scriptblock]::Create($Global:__BelayState.Text)
        . ([scriptblock]::Create($Global:__BelayState.Text + "`n`n" + '$Global:__BelayState.Ok = $?')) | Out-Default
        $Global:__BelayState.Code = if ($Global:__BelayState.Ok) { 0 } elseif ($Global:LASTEXITCODE) { $Global:LASTEXITCODE } else { 1 }
    } catch {
        $Global:__BelayState.Code = 1
        $Host.UI.WriteErrorLine($_.Exception.GetBaseException().Message)
    } finally {
        $ErrorActionPreference = $Global:__BelayState.Preference
        __BelayVariables
        __BelayMark D "$($Global:__BelayState.Code);$($PWD.ProviderPath)"
    }
}
