# Read by PowerShell after the user's profile. docs/terminals.md describes the marks. It must run on version 5.1 too.
$Global:__BelayState = @{
    Nonce = $env:BELAY_NONCE; File = $env:BELAY_COMMAND_FILE; StateFile = $env:BELAY_STATE_FILE; Owner = $env:BELAY_OWNER
    Pending = $true; Agent = $false; Ok = $null; StaleError = $null; ErrorBefore = $null; LastStatement = $null; OwnPrompt = $false
    DefaultPrompt = [initialsessionstate]::CreateDefault2().Commands['prompt'][0].Definition
}
Remove-Item Env:BELAY_NONCE, Env:BELAY_COMMAND_FILE, Env:BELAY_STATE_FILE, Env:BELAY_FLAGS, Env:BELAY_SCRIPT -ErrorAction Ignore

function Global:__BelayMark([string] $Kind, [string] $Payload) {
    $nonce = $Global:__BelayState.Nonce
    [Console]::Write("$([char]27)]633;$Kind;$nonce;$Payload;$nonce$([char]7)")
}

function Global:__BelayWriteState {
    $state = $Global:__BelayState
    if (-not $state.StateFile) { return }
    $items = $ExecutionContext.InvokeProvider.ChildItem
    $variables = [Environment]::GetEnvironmentVariables()
    $records = @(
        foreach ($item in $items.Get('Alias:', $false)) { "`0alias`0$($item.Name)`0$($item.Definition)" }
        foreach ($item in $items.Get('Function:', $false)) { "`0function`0$($item.Name)`0$($item.Definition)" }
        foreach ($name in @($variables.Keys) -match '^(HOME|PATH|CDPATH|GLOBIGNORE|RIPGREP_CONFIG_PATH|XDG_CONFIG_HOME|GIT_.*)$') {
            "`0variable`0$name`0$($variables[$name])"
        }
        if ($state.OwnPrompt) { "`0hook`0`0" }
        "`0end"
    )
    try { [IO.File]::WriteAllText($state.StateFile, -join $records) } catch { return }
    $lines = foreach ($name in $variables.Keys) {
        $quoted = foreach ($text in $name, $variables[$name]) {
            [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text)
        }
        "[Environment]::SetEnvironmentVariable('$($quoted[0])', '$($quoted[1])')"
    }
    __BelayMark V ($lines -join "`n")
}

$null = Register-EngineEvent PowerShell.Exiting -SupportEvent -Action {
    __BelayWriteState
    __BelayMark X $PWD.ProviderPath
}

Import-Module PSReadLine -ErrorAction Ignore
if (Get-Module PSReadLine) {
    $Global:__BelayState.ReadLine = $function:PSConsoleHostReadLine
    $Global:__BelayState.AddToHistory = (Get-PSReadLineOption).AddToHistoryHandler
    Set-PSReadLineOption -AddToHistoryHandler {
        param([string] $Line)
        if ($Line.EndsWith('__belay')) { return $false }
        if ($Global:__BelayState.AddToHistory) { return $Global:__BelayState.AddToHistory.Invoke($Line) }
        $true
    }
} else {
    $Global:__BelayState.ReadLine = { $Host.UI.ReadLine() }
}

function Global:__BelayLastError { if ($Global:Error.Count) { $Global:Error[0] } else { [DBNull]::Value } }

# Whether the agent's command failed by an error of PowerShell's, so that $LASTEXITCODE is of an earlier program.
function Global:__BelayEndedInError {
    $state = $Global:__BelayState
    $last = __BelayLastError
    if (-not $state.Agent -or [object]::ReferenceEquals($state.ErrorBefore, $last)) { return $false }
    if ($last -isnot [Management.Automation.ErrorRecord] -or $last.FullyQualifiedErrorId -match '^(NativeCommand|ProgramExited)') { return $false }
    if ($null -eq $state.Ok) { return $true }
    $place, $start = $last.InvocationInfo, $state.LastStatement
    $place -and $start -and -not $place.ScriptName -and ($place.ScriptLineNumber -gt $start.StartLineNumber -or
        ($place.ScriptLineNumber -eq $start.StartLineNumber -and $place.OffsetInLine -ge $start.StartColumnNumber))
}

# Reports the end of a line, once.
function Global:__BelayDone([bool] $Ok) {
    $state = $Global:__BelayState
    if (-not $state.Pending) { return }
    $native = if (Test-Path Variable:Global:LASTEXITCODE) { $Global:LASTEXITCODE }
    if ($null -ne $state.Ok) {
        $Ok = $state.Ok
    } elseif ($state.Agent -and $null -ne $state.StaleError) {
        # `return` leaves $? as the last line left it, so only a new error or exit code shows a failure.
        $Ok = -not $native -and [object]::ReferenceEquals($state.StaleError, (__BelayLastError))
    }
    $state.StaleError = if (-not $Ok) { __BelayLastError }
    $code = if ($Ok) { 0 } elseif ($native -and -not (__BelayEndedInError)) { $native } else { 1 }
    if ($state.Agent) {
        $Global:ErrorActionPreference = $state.Preference
        while ([IO.File]::Exists("$($state.File).discard") -and [Console]::KeyAvailable) { $null = [Console]::ReadKey($true) }
    }
    $state.Pending, $state.Agent, $state.Ok = $false, $false, $null
    __BelayMark D "$code;$($PWD.ProviderPath)"
}

# The end must be reported before the prompt is drawn. Each wrapper keeps its own inner prompt, since programs such as
# virtualenv save the current one and call it from theirs.
function Global:__BelayWrapPrompt {
    $inner = $function:prompt
    if ("$inner".Contains('__BelayDone')) { return }
    $Global:__BelayState.OwnPrompt = "$inner".Trim() -ne $Global:__BelayState.DefaultPrompt.Trim()
    $function:Global:prompt = {
        $ok = $?
        __BelayDone $ok
        # Gives $? its value back, for a prompt that shows it.
        if (-not $ok) { Write-Error 'failed' -ErrorAction Ignore }
        if ($inner) { & $inner }
    }.GetNewClosure()
}

function Global:__BelayEnd([bool] $Ok) {
    $Global:__BelayState.Ok = $Ok
    __BelayWrapPrompt
}

# Gives the text that the host runs in place of the trigger, as if it had been typed.
function Global:__BelayCommand {
    $state = $Global:__BelayState
    $state.Agent, $state.Preference = $true, $Global:ErrorActionPreference
    $env:BELAY_OWNER = $state.Owner
    $Global:LASTEXITCODE = 0
    $state.ErrorBefore, $state.LastStatement = (__BelayLastError), $null
    # Its bars are drawn at fixed places on the screen, in the midst of the output.
    $Global:ProgressPreference = 'SilentlyContinue'
    __BelayMark C agent
    try {
        $text = [IO.File]::ReadAllText($state.File)
        # Parsed alone first, or the host would wait for the rest of an unfinished command.
        $body = [scriptblock]::Create($text).Ast.EndBlock
        if ($body -and $body.Statements.Count) { $state.LastStatement = $body.Statements[$body.Statements.Count - 1].Extent }
        $text + "`n`n" + '__BelayEnd $?'
    } catch {
        $Host.UI.WriteErrorLine($_.Exception.GetBaseException().Message)
        '__BelayEnd $false'
    }
}

# The host calls this for every line, whatever has become of the prompt function.
function Global:PSConsoleHostReadLine {
    __BelayDone $?
    __BelayWrapPrompt
    __BelayWriteState
    __BelayMark B
    $line = & $Global:__BelayState.ReadLine
    $Global:__BelayState.Pending = $true
    if ($line -eq '__belay') { return __BelayCommand }
    if ("$line".Trim()) { __BelayMark C }
    $line
}

__BelayWrapPrompt
