#!/usr/bin/env bash
# A --wrapper that gives each rank a core of its own, where the nodes are namespaces of one machine.
mapfile -t cores < <(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status | tr , '\n' |
    while IFS=- read -r first last; do seq "$first" "${last:-$first}"; done)
exec taskset -c "${cores[OMPI_COMM_WORLD_RANK % ${#cores[@]}]}" "$@"
