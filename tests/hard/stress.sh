#!/usr/bin/env bash
# Starts runs and ends them in every way, and checks that no process, temporary file or memory is left behind.
# It runs in namespaces of its own, so that all it sees is its own. Usage: stress.sh [ROUNDS]
if (($$ != 1)); then
    exec unshare --map-root-user --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/../bench/workbench.sh"
mount -t tmpfs none /dev/shm
mkdir -m 700 temporary runtime
export TMPDIR=$PWD/temporary XDG_DATA_HOME=$PWD/data XDG_CONFIG_HOME=$PWD/config XDG_RUNTIME_DIR=$PWD/runtime
export QT_QPA_PLATFORM=xcb DBUS_SESSION_BUS_ADDRESS=disabled:
endless=(run pingpong --oversubscribe --sizes 8:32:8 --rounds 1000000 --goal 5ms --budget 600)

fail() {
    echo "round ${round:-0}, ${ending:-at the start}: $*" >&2
    exit 1
}

await() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"$'\n'"$(ps -e -o pid,ppid,args; leftovers)"
        sleep 0.05
    done
}

leftovers() { find temporary /dev/shm -mindepth 1; }
newest() { find data/mpilens/runs -name '*.mpilens' -newer began 2>/dev/null; }
holds() { [[ -n $(newest) ]] && grep -q "^{\"mpilens\":\"$1\"" "$(newest)"; }
# This script, Xvfb and the window that stays open are all that may be left.
settled() {
    local processes=(/proc/[0-9]*)
    ((${#processes[@]} == 3)) && [[ -z $(leftovers) ]]
}

# press PROCESS KEY [TITLE]: sends a key to the process's window.
press() {
    xdotool search --sync --onlyvisible --all --pid "$1" --name "${3:-mpilens}" windowfocus --sync
    xdotool key "$2"
}

footprint() {
    echo "$(awk '/^RssAnon/ { print $2 }' "/proc/$window/status") $(find "/proc/$window/fd" -mindepth 1 | wc -l)"
}

Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp 3>display 2>/dev/null &
await test -s display
DISPLAY=:$(<display)
export DISPLAY
touch began
mpilens "${endless[@]}" --gui &
window=$!
await holds samples
press $window ctrl+period
await settled

endings=(stop kill-rank kill-launcher close-window interrupt)
rounds=${1:-200}
for ((round = 1; round <= rounds; round++)); do
    ending=${endings[round % ${#endings[@]}]}
    sleep 0.05
    touch began
    case $ending in
    close-window) mpilens "${endless[@]}" --gui & ;;
    interrupt) mpilens "${endless[@]}" >/dev/null 2>&1 & ;;
    *) press $window ctrl+r ;;
    esac
    await holds samples
    case $ending in
    stop) press $window ctrl+period ;;
    kill-rank) kill -KILL "$(pgrep -n -x mpilens-engine)" ;;
    kill-launcher) kill -KILL "$(pgrep -P $window -x mpirun)" ;;
    close-window) press $! ctrl+q && press $! alt+q Unfinished ;;
    interrupt) kill -INT $! ;;
    esac
    await settled
    mpilens show "$(newest)" 2>/dev/null | grep incomplete >/dev/null || fail "$(newest) does not open as incomplete"
    ((round != rounds / 2)) || read -r half_kib half_files < <(footprint)
done

ending="at the end"
read -r kib files < <(footprint)
echo "$rounds rounds left no process and no file."
echo "The window: $half_kib KiB and $half_files descriptors at half time, $kib KiB and $files at the end."
((files <= half_files)) || fail "the window's descriptors grow"
# It keeps each run that it has made, in its list.
((kib - half_kib < 2048 + 32 * rounds / 2)) || fail "the window's memory grows by more than its runs take"
press $window ctrl+q
wait $window || fail "the window did not close cleanly"
