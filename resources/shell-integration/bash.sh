# Read by bash in place of ~/.bashrc. docs/terminals.md describes the marks. It must run on bash 3.2, which macOS ships.
# The functions come before the user's files, so that no alias of theirs changes them.
__belay_nonce=$BELAY_NONCE __belay_file=$BELAY_COMMAND_FILE __belay_owner=$BELAY_OWNER __belay_flags=$BELAY_FLAGS
__belay_state_file=$BELAY_STATE_FILE
unset BELAY_NONCE BELAY_COMMAND_FILE BELAY_STATE_FILE BELAY_FLAGS
__belay_ready='\[\e]633;B;'$__belay_nonce';;'$__belay_nonce'\a\]'
__belay_started='\e]633;C;'$__belay_nonce';;'$__belay_nonce'\a'

__belay_mark() {
  builtin printf '\e]633;%s;%s;%s;%s\a' "$1" "$__belay_nonce" "$2" "$__belay_nonce" >/dev/tty
}

__belay_done() {
  local __belay_status=$?
  __belay_mark D "$__belay_status;${PWD-}"
  return $__belay_status
}

__belay_records() {
  local __belay_name __belay_hooks="${PROMPT_COMMAND[*]-}"
  # The names come through a file, since a command substitution would cost a process. ext4 would flush it if
  # it were emptied first, so an empty line ends them.
  { builtin compgen -A function -X '__belay*' || :; builtin printf '\n'; } 1<>"$__belay_state_file.names"
  while IFS= builtin read -r __belay_name && [[ $__belay_name ]]; do
    builtin printf '\0function\0%s\0' "$__belay_name"
    builtin declare -f -- "$__belay_name"
  done <"$__belay_state_file.names"
  builtin printf '\0aliases\0\0'
  builtin alias -p
  for __belay_name in dotglob nocaseglob globstar nullglob cdable_vars cdspell; do
    builtin shopt -q "$__belay_name" && builtin printf '\0option\0%s\0' "$__belay_name"
  done
  [[ -o noglob ]] && builtin printf '\0option\0noglob\0'
  for __belay_name in HOME PATH CDPATH GLOBIGNORE RIPGREP_CONFIG_PATH XDG_CONFIG_HOME "${!GIT_@}"; do
    [[ ${!__belay_name+set} ]] && builtin printf '\0variable\0%s\0%s' "$__belay_name" "${!__belay_name}"
  done
  __belay_hooks=${__belay_hooks//__belay_done}
  [[ ${__belay_hooks//__belay_prompt} == *[![:space:]\;]* || ${PS0-}${PS1-} == *'$('* || ${PS0-}${PS1-} == *'`'* ]] &&
    builtin printf '\0hook\0\0'
  builtin printf '\0end'
}

__belay_state() {
  [[ $__belay_state_file ]] || return 0
  __belay_records >|"$__belay_state_file"
  { builtin printf '\e]633;V;%s;' "$__belay_nonce"; builtin export -p; builtin printf ';%s\a' "$__belay_nonce"; } >/dev/tty
} 2>/dev/null

__belay_exit() {
  set +euxv
  __belay_state
  __belay_mark X "${PWD-}"
}

__belay_mark_prompts() {
  [[ ${PS1-} == *"$__belay_ready"* ]] || PS1=${PS1-}$__belay_ready
  [[ ${PS0-} == *"$__belay_started"* ]] || PS0=${PS0-}$__belay_started
}

__belay_prompt() {
  local __belay_status=$?
  __belay_mark_prompts
  __belay_state
  return $__belay_status
}

# Runs after every command of the agent, since one such as `source ~/.bashrc` can undo it.
__belay_install() {
  shopt -s expand_aliases
  # The redirections change nothing, but bash undoes them afterwards, and with them a command's `exec >file`.
  builtin alias __belay='__belay_begin; builtin . "$__belay_file" >&0 2>&0 <&1; { __belay_end; } 2>/dev/null'
  [[ ${HISTIGNORE-} == *__belay* ]] || HISTIGNORE="*__belay${HISTIGNORE:+:$HISTIGNORE}"
  __belay_mark_prompts
  # An assignment to a read-only variable would end this function.
  (( ${#__belay_locked} )) && return
  [[ ${PROMPT_COMMAND[*]-} == *__belay_done* ]] || PROMPT_COMMAND=__belay_done$'\n'${PROMPT_COMMAND-}
  if [[ ${PROMPT_COMMAND[*]} != *__belay_prompt ]]; then
    local __belay_last=$(( ${#PROMPT_COMMAND[@]} - 1 ))
    if (( __belay_last > 0 )); then
      PROMPT_COMMAND[__belay_last + 1]=__belay_prompt
    else
      PROMPT_COMMAND=${PROMPT_COMMAND//$'\n'__belay_prompt}$'\n'__belay_prompt
    fi
  fi
}

__belay_begin() {
  export BELAY_OWNER=$__belay_owner
  __belay_mark C agent
}

__belay_end() {
  local __belay_status=$?
  set +euxv
  __belay_install
  [[ -e $__belay_file.discard ]] && /bin/sh "$__belay_file.discard"
  __belay_mark D "$__belay_status;${PWD-}"
  [[ $__belay_locked ]] && __belay_state
  return $__belay_status
}

if [[ $__belay_flags == login ]]; then
  [[ -r /etc/profile ]] && . /etc/profile
  for __belay_profile in ~/.bash_profile ~/.bash_login ~/.profile; do
    [[ -r $__belay_profile ]] && { . "$__belay_profile"; break; }
  done
elif [[ $__belay_flags != *norc* && -r ~/.bashrc ]]; then
  . ~/.bashrc
fi

set +e
__belay_locked=
{ printf -v PROMPT_COMMAND %s "${PROMPT_COMMAND-}"; } 2>/dev/null || __belay_locked=yes
__belay_install
__belay_mark D "0;$PWD"
[[ $__belay_locked ]] && __belay_state
# A trap of the user's stays.
[[ -z $__belay_state_file || $(trap -p EXIT) ]] || trap '{ __belay_exit; } 2>/dev/null' EXIT
