// Tables for the verbs that show commits and differences, sorted by what an option changes.

/** Which commits and files are shown. A sweep needs these as they are. */
export const CHOOSING = `-# -EFgimR -n= -GS= -M? --after= --all --all-match --ancestry-path --author= --author-date-order
  --before= --boundary --branches? --cached --cherry --cherry-mark --cherry-pick --committer= --date-order
  --diff-filter= --extended-regexp --find-renames? --first-parent --fixed-strings --follow --full-history --grep=
  --invert-grep --left-only --max-count= --merge-base --merges --no-index --no-merges --no-renames --no-walk? --not
  --pickaxe-regex --regexp-ignore-case --remotes? --reverse --right-only --root --simplify-by-decoration --since=
  --skip= --staged --tags? --topo-order --until= --walk-reflogs --graph --parents`;

/** These show lines of files, or search them. */
export const CONTENT = `-puW -U? --check --color-words? --function-context --patch --patch-with-stat --unified?
  --word-diff?`;

/** These take the place of the patch that is shown by default. */
export const SUMMARY = `-s --compact-summary --dirstat? --name-only --name-status --no-patch --numstat --quiet --raw
  --shortstat --stat? --summary`;

const LOOKS = `-bwz --abbrev? --abbrev-commit --color? --color-moved? --date= --decorate? --diff-algorithm=
  --dst-prefix= --exit-code --format: --full-index --histogram --ignore-all-space --ignore-blank-lines
  --ignore-cr-at-eol --ignore-space-at-eol --ignore-space-change --left-right --minimal --no-abbrev-commit --no-color
  --no-decorate --no-ext-diff --no-notes --no-prefix --no-show-signature --no-textconv --oneline --patience
  --pretty? --relative-date --source --src-prefix= --stat-width=`;

export const HISTORY = `${CHOOSING} ${CONTENT} ${SUMMARY} ${LOOKS} !--output=write`;

export const GREP_FILES = '--cached --untracked --max-depth=';

export const GREP = `${GREP_FILES} -# -acEFGhHiIlLnoPpqrvwWz -ABCem= -f=read --after-context= --all-match --and
  --before-context= --break --color? --column --context= --count --extended-regexp --files-with-matches
  --files-without-match --fixed-strings --full-name --function-context --heading --ignore-case --invert-match
  --line-number --max-count= --name-only --no-color --not --only-matching --or --perl-regexp --quiet --show-function
  --word-regexp`;

export const REFS = `--color? --contains= --format= --ignore-case --merged= --no-color --no-contains= --no-merged=
  --points-at= --sort=`;
