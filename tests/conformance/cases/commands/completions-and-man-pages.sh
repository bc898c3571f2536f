eval "$(howdah completions bash)"
# offer WORD...: what bash offers for the last of these words.
offer() {
  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
  _howdah "$1" "${@: -1}" "${@: -2:1}"
  echo "${COMPREPLY[@]}"
}
offer howdah rep
offer howdah run --redu
offer howdah new p
for shell in zsh fish; do howdah completions $shell | grep -q skip-bad-records && echo $shell; done

howdah man man/man1
ls man/man1/howdah{,-run,-setup-java}.1
grep -c 'uniq' man/man1/howdah-run.1
howdah man man/man1/howdah.1 2>&1
