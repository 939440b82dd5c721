# zsh finds this file through ZDOTDIR, which is put back at once, so it goes on to read the user's own files.
# docs/terminals.md describes the marks.
if [[ -n $BELAY_ZDOTDIR ]]; then ZDOTDIR=$BELAY_ZDOTDIR; else unset ZDOTDIR; fi
__belay_nonce=$BELAY_NONCE __belay_file=$BELAY_COMMAND_FILE __belay_owner=$BELAY_OWNER
[[ $BELAY_FLAGS == *norc* ]] && unsetopt rcs
unset BELAY_NONCE BELAY_COMMAND_FILE BELAY_FLAGS BELAY_ZDOTDIR

__belay_mark() {
  builtin printf '\e]633;%s;%s;%s;%s\a' "$1" "$__belay_nonce" "${2-}" "$__belay_nonce" >/dev/tty
}
__belay_done() { __belay_mark D "$?;$PWD" }
__belay_started() { __belay_mark C }
__belay_ready() { [[ $CONTEXT != start ]] || __belay_mark B }
__belay_history() { [[ $1 != *__belay$'\n' ]] }

# Runs after every command of the agent, since one such as `source ~/.zshrc` can undo it.
__belay_install() {
  setopt aliases
  # The redirections change nothing, but zsh undoes them afterwards, and with them a command's `exec >file`.
  # No function can turn tracing off for its caller.
  builtin alias __belay='__belay_begin; { builtin eval "$(<"$__belay_file")" >&0 2>&0 <&1 } always { { __belay_end; set +x } 2>/dev/null }'
  __belay_hook
}

__belay_hook() {
  emulate -L zsh
  precmd_functions=(__belay_done ${precmd_functions:#__belay_done})
  preexec_functions=(${preexec_functions:#__belay_started} __belay_started)
  zshaddhistory_functions=(${zshaddhistory_functions:#__belay_history} __belay_history)
  if [[ $widgets[zle-line-init] != $__belay_widget || -z $__belay_widget ]]; then
    add-zle-hook-widget line-init __belay_ready
    __belay_widget=$widgets[zle-line-init]
  fi
}

__belay_begin() {
  export BELAY_OWNER=$__belay_owner
  __belay_mark C agent
}

__belay_end() {
  local __belay_status=$?
  (( TRY_BLOCK_INTERRUPT > 0 )) && __belay_status=130
  set +euxv
  __belay_install
  { builtin printf '\e]633;V;%s;' "$__belay_nonce"; export -p; builtin printf ';%s\a' "$__belay_nonce" } >/dev/tty
  [[ -e $__belay_file.discard ]] && /bin/sh "$__belay_file.discard"
  __belay_mark D "$__belay_status;$PWD"
}

__belay_setup() {
  set +e
  setopt zle
  zmodload zsh/zle zsh/zleparameter
  autoload -Uz add-zle-hook-widget
  __belay_install
  __belay_mark D "0;$PWD"
}

# Scheduled, so that it comes after .zshrc, whatever that file does to the hooks.
zmodload zsh/sched
sched +0 __belay_setup

[[ -o rcs && -r ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"
