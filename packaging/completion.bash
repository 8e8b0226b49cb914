# shellcheck shell=bash
# Completion for mpilens and mpilens-engine. All words come from the programs' own help.

# The first column of a help text's table: commands, actions or benchmarks.
_mpilens_topics() {
    if [[ $2 == "usage: mpilens "*" BENCHMARK"* ]]; then
        "$1" list
    else
        printf '%s\n' "$2"
    fi | sed -n 's/^  \([a-z][a-z_-]*\)  .*/\1/p'
}

_mpilens() {
    # shellcheck disable=SC2034  # _init_completion sets all of them
    local cur prev words cword split help topics word values command=("$1")
    _init_completion -s || return
    help=$("$1" --help 2>/dev/null) || return
    topics=$(_mpilens_topics "$1" "$help")
    for word in "${words[@]:1:cword-1}"; do
        if [[ -z $word ]] || ! grep -qxF -- "$word" <<<"$topics"; then
            topics=
            break
        fi
        command+=("$word")
        help=$("${command[@]}" --help 2>/dev/null)
        topics=$(_mpilens_topics "$1" "$help")
    done

    values=$(awk -v flag="$prev" '/^  -/ && ($1 == flag || $1 == flag "," || $2 == flag) && $NF !~ /^-/ { print $NF }' <<<"$help")
    if [[ $values == *"|"* ]]; then
        # Capitals stand for a value of the user's own, and a sweep is a list with commas.
        local done=${cur%"${cur##*,}"}
        values=$(tr '|' '\n' <<<"${values%"[,...]"}" | grep -vxE 'N|X|SIZE|SIZES|SECONDS|TEXT')
        mapfile -t COMPREPLY < <(compgen -P "$done" -W "$values" -- "${cur##*,}")
    elif [[ -z $values && $cur == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "--help $(sed -n 's/^  \(-., \)\?\(--[^ ]*\).*/\2/p' <<<"$help")" -- "$cur")
    else
        [[ -n $values ]] || mapfile -t COMPREPLY < <(compgen -W "$topics" -- "$cur")
        ((${#COMPREPLY[@]})) || _filedir
    fi
}

complete -F _mpilens mpilens mpilens-engine
