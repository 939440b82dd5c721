# Read by fish after the user's own files. docs/terminals.md describes the marks.
set -g __belay_nonce $BELAY_NONCE
set -g __belay_file $BELAY_COMMAND_FILE
set -g __belay_owner $BELAY_OWNER
set -g __belay_state_file $BELAY_STATE_FILE
set -e BELAY_NONCE BELAY_COMMAND_FILE BELAY_STATE_FILE BELAY_FLAGS BELAY_SCRIPT

function __belay_mark
    builtin printf '\e]633;%s;%s;%s;%s\a' $argv[1] $__belay_nonce "$argv[2]" $__belay_nonce >/dev/tty
end

function __belay_started --on-event fish_preexec
    __belay_mark C
end

function __belay_done --on-event fish_postexec
    __belay_mark D "$status;$PWD"
end

function __belay_ready --on-event fish_prompt
    # Ctrl+C draws no new prompt in fish, so a key of its own clears the line. Changing key bindings erases it.
    for mode in default insert visual replace
        bind --mode $mode \e\[633~ __belay_reset
    end
    __belay_mark D "0;$PWD"
    __belay_state
    __belay_mark B
end

function __belay_reset
    commandline --replace ''
    test "$fish_key_bindings" = fish_default_key_bindings; or set -g fish_bind_mode insert
    commandline --function cancel repaint
    __belay_mark B
end

function __belay_variables
    builtin printf '\e]633;V;%s;' $__belay_nonce
    for name in (set --names --export)
        contains -- $name PWD SHLVL _; or echo set -gx $name (string escape -- $$name)
    end
    builtin printf ';%s\a' $__belay_nonce
end

function __belay_records
    builtin printf '\0shipped\0\0%s' $__fish_data_dir
    # Asking for a function loads it, so fish's hundreds of helpers are passed over.
    for name in (functions --all --names | string match --regex --invert '^(__fish|fish_|__belay)')
        builtin printf '\0function\0%s\0' $name
        functions -- $name
    end
    for name in HOME PATH CDPATH GLOBIGNORE RIPGREP_CONFIG_PATH XDG_CONFIG_HOME (set --names --export | string match 'GIT_*')
        set -q $name; and builtin printf '\0variable\0%s\0%s' $name "$$name"
    end
    builtin printf '\0hook\0\0\0end'
end

function __belay_state
    test -n "$__belay_state_file"; or return 0
    __belay_records >$__belay_state_file 2>/dev/null
    __belay_variables >/dev/tty
end

function __belay_exit --on-event fish_exit
    __belay_state
    __belay_mark X $PWD
end

# Without a scope of its own, so that the command's variables outlive it.
function __belay --no-scope-shadowing
    set -gx BELAY_OWNER $__belay_owner
    __belay_mark C agent
    source $__belay_file
    set -l __belay_status $status
    test -e $__belay_file.discard; and /bin/sh $__belay_file.discard
    return $__belay_status
end
