# shellcheck shell=bash
# Sourced by the benchmark scripts: the built programs on PATH, a scratch folder to work in, and small statistics.
set -euo pipefail
PATH=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../build/bin" && pwd):$PATH
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The median of the numbers on standard input.
median() {
    sort -g | awk '{ v[NR] = $1 } END { if (NR) printf "%.4g", (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2; else printf "-" }'
}

# Runs a command, and appends the seconds that it took to a file.
timed() {
    local file=$1 start=$EPOCHREALTIME
    shift
    "$@"
    awk "BEGIN { print $EPOCHREALTIME - $start }" >>"$file"
}

# Prints "bytes value" for one column of a result file's CSV export.
column_of() {
    mpilens export "$1" 2>/dev/null | sed 's/"[^"]*"/quoted/g' |
        awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next } { print $5, $c }'
}

# Whether a peer is on PATH; says so if not.
have() {
    command -v "$1" >/dev/null || { echo "missing from PATH, and left out: $1" >&2 && false; }
}
