#!/usr/bin/env bash
# Writes a compressed manual page: a template, with what the program's help says in place of the line @HELP@.
# Usage: write.sh PROGRAM TEMPLATE OUTPUT
set -euo pipefail
program=$1

escaped() {
    "$program" "$@" --help | sed 's/\\/\\e/g; s/-/\\-/g; s/|/|\\:/g; s/µ/\\[mc]/g; s/×/\\[mu]/g'
}

# An entry for each option of a command, or a part for each of its actions.
describe() {
    local actions action
    actions=$("$program" "$@" --help | sed -n 's/^  \([a-z][a-z_-]*\)  .*/\1/p')
    for action in $actions; do
        describe "$@" "$action"
    done
    [[ -n $actions ]] || escaped "$@" | sed -E '/^$/d; s/^usage: (.*)/.SS \1/; t
        s/^  (\\-[^ ]*( \\-[^ ]*)?)(.*)/.TP\n\\fB\1\\fR\3/; t
        s/^ */\\\&/'
}

# The engine's benchmarks share most of their options, so they are only named.
name() {
    escaped | sed -nE 's/^  ([^ ]+)  +(.*)/.TP\n.B \1\n\2./p'
}

{
    sed '/^@HELP@$/,$d' "$2"
    if [[ $program == *-engine ]]; then name; else describe; fi
    sed '1,/^@HELP@$/d' "$2"
} | gzip -9n >"$3"
