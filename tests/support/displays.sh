#!/bin/bash
# usage: displays.sh FOLDER COUNT
# Starts X servers, and writes their numbers to FOLDER/0, FOLDER/1 and so on. They end when the caller does.
set -euo pipefail
folder=$1 count=$2
# Each of the window's tests then says that it needs Xvfb.
command -v Xvfb >/dev/null || exit 0
rm -rf "$folder"
mkdir -p "$folder"
for ((index = 0; index < count; ++index)); do
    (
        Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>"$folder/$index" &
        trap 'kill $!' EXIT
        trap '' INT
        tail --pid="$PPID" -f /dev/null
    ) </dev/null &>/dev/null &
    SECONDS=0
    until [[ -s $folder/$index ]]; do
        ((SECONDS < 30)) || { echo "Xvfb did not start" >&2 && exit 1; }
        sleep 0.02
    done
done
