# Read by bash in place of ~/.bashrc. docs/terminals.md describes the marks. It must run on bash 3.2, which macOS ships.
# The functions come before the user's files, so that no alias of theirs changes them.
__belay_nonce=$BELAY_NONCE __belay_file=$BELAY_COMMAND_FILE __belay_owner=$BELAY_OWNER __belay_flags=$BELAY_FLAGS
unset BELAY_NONCE BELAY_COMMAND_FILE BELAY_FLAGS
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

__belay_prompt() {
  local __belay_status=$?
  [[ ${PS1-} == *"$__belay_ready"* ]] || PS1=${PS1-}$__belay_ready
  [[ ${PS0-} == *"$__belay_started"* ]] || PS0=${PS0-}$__belay_started
  return $__belay_status
}

# Runs after every command of the agent, since one such as `source ~/.bashrc` can undo it.
__belay_install() {
  shopt -s expand_aliases
  # The redirections change nothing, but bash undoes them afterwards, and with them a command's `exec >file`.
  builtin alias __belay='__belay_begin; builtin . "$__belay_file" >&0 2>&0 <&1; { __belay_end; } 2>/dev/null'
  [[ ${HISTIGNORE-} == *__belay* ]] || HISTIGNORE="*__belay${HISTIGNORE:+:$HISTIGNORE}"
  __belay_prompt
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
  { builtin printf '\e]633;V;%s;' "$__belay_nonce"; export -p; builtin printf ';%s\a' "$__belay_nonce"; } >/dev/tty
  [[ -e $__belay_file.discard ]] && /bin/sh "$__belay_file.discard"
  __belay_mark D "$__belay_status;${PWD-}"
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
