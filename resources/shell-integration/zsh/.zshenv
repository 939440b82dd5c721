# zsh finds this file through ZDOTDIR, which is put back at once, so it goes on to read the user's own files.
# docs/terminals.md describes the marks.
if [[ -n $BELAY_ZDOTDIR ]]; then ZDOTDIR=$BELAY_ZDOTDIR; else unset ZDOTDIR; fi
__belay_nonce=$BELAY_NONCE __belay_file=$BELAY_COMMAND_FILE __belay_owner=$BELAY_OWNER __belay_state_file=$BELAY_STATE_FILE
[[ $BELAY_FLAGS == *norc* ]] && unsetopt rcs
unset BELAY_NONCE BELAY_COMMAND_FILE BELAY_STATE_FILE BELAY_FLAGS BELAY_ZDOTDIR

__belay_mark() {
  builtin printf '\e]633;%s;%s;%s;%s\a' "$1" "$__belay_nonce" "${2-}" "$__belay_nonce" >/dev/tty
}
__belay_done() { __belay_mark D "$?;$PWD" }
__belay_started() { __belay_mark C }
__belay_ready() { [[ $CONTEXT != start ]] || { __belay_state; __belay_mark B } }
__belay_history() { [[ $1 != *__belay$'\n' ]] }

__belay_records() {
  local __belay_name
  for __belay_name in globdots nocaseglob nullglob cshnullglob noglob extendedglob globstarshort braceccl \
    ignorebraces magicequalsubst rcquotes cdablevars; do
    [[ -o $__belay_name ]] && builtin printf '\0option\0%s\0' "$__belay_name"
  done
  [[ -o promptsubst && "${PS1-}${RPS1-}${RPROMPT-}" == *('$('|'`')* ]] && builtin printf '\0hook\0\0'
  emulate -L zsh
  (( $#galiases )) && builtin printf '\0option\0global alias %s\0' "${(@k)galiases}"
  builtin printf '\0alias\0%s\0%s' "${(@kv)aliases}"
  for __belay_name in ${${(k)functions}:#__belay*}; do
    builtin printf '\0function\0%s\0%s' $__belay_name "$functions[$__belay_name]"
  done
  for __belay_name in HOME PATH CDPATH GLOBIGNORE RIPGREP_CONFIG_PATH XDG_CONFIG_HOME ${(k)parameters[(I)GIT_*]}; do
    (( ${(P)+__belay_name} )) && builtin printf '\0variable\0%s\0%s' $__belay_name "${(P)__belay_name}"
  done
  for __belay_name in precmd preexec chpwd periodic $precmd_functions $preexec_functions $chpwd_functions $periodic_functions; do
    [[ $__belay_name != __belay* ]] && (( $+functions[$__belay_name] )) && builtin printf '\0hook\0\0'
  done
  builtin printf '\0end'
}

__belay_state() {
  [[ -n $__belay_state_file ]] || return 0
  __belay_records >|"$__belay_state_file" 2>/dev/null
  { builtin printf '\e]633;V;%s;' "$__belay_nonce"; builtin export -p; builtin printf ';%s\a' "$__belay_nonce" } >/dev/tty
}

__belay_exit() {
  (( ZSH_SUBSHELL )) && return
  set +euxv
  __belay_state
  __belay_mark X "$PWD"
}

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
  [[ -e $__belay_file.discard ]] && /bin/sh "$__belay_file.discard"
  __belay_mark D "$__belay_status;$PWD"
}

__belay_setup() {
  set +e
  setopt zle
  zmodload zsh/zle zsh/zleparameter zsh/parameter
  autoload -Uz add-zle-hook-widget
  __belay_install
  __belay_mark D "0;$PWD"
}

# Unlike the zshexit hook, it also runs when `set -e` ends the shell. A trap of the user's takes its place.
[[ -n $__belay_state_file ]] && trap '{ __belay_exit } 2>/dev/null' EXIT

# Scheduled, so that it comes after .zshrc, whatever that file does to the hooks.
zmodload zsh/sched
sched +0 __belay_setup

[[ -o rcs && -r ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"
