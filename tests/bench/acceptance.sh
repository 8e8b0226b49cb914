#!/usr/bin/env bash
# How often a default 'accept' passes a configuration against itself, and fails TCP in place of shared memory.
# Needs jq. Usage: acceptance.sh [TRIES OF EQUAL SIDES] [TRIES OF TCP] [TRIES AGAINST A STORED SURVEY]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
export XDG_DATA_HOME=$PWD/data OMPI_MCA_btl_tcp_if_include=lo

try() {
    local kind=$1 tries=$2
    shift 2
    ((tries > 0)) || return 0
    for ((count = 0; count < tries; count++)); do
        timed "$kind-seconds" mpilens accept --json "$@" 2>/dev/null >answer.json || true
        jq -r --arg kind "$kind" \
            '"\($kind): \(.result) \([.checks[] | select(.result != "pass").name] | join(", "))"' answer.json >&2
        jq -r .result answer.json >>"$kind"
    done
    echo "$kind: $(sort "$kind" | uniq -c | xargs) of $tries;" \
        "median $(median <"$kind-seconds") s, longest $(sort -n "$kind-seconds" | tail -1) s"
}

try equal "${1:-20}" --base=
try tcp "${2:-5}" --new='--mca btl=self,tcp'
if ((${3:-5} > 0)); then
    mpilens accept --runs reference &>/dev/null || true
    try stored "${3:-5}" --reference reference
fi
