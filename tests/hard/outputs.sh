#!/usr/bin/env bash
# Writes what one build prints for every recording and fixture, so that two builds can be compared with diff -r.
# usage: tests/hard/outputs.sh MPILENS FOLDER [PATTERN]     PATTERN chooses outputs by name, as in "report|plot"
set -uo pipefail
mpilens=$(realpath "$1")
mkdir -p "$2"
folder=$(realpath "$2")
pattern=${3:-.}
cd "$(dirname "$0")/../.." || exit
export XDG_DATA_HOME=$folder/.data XDG_CONFIG_HOME=$folder/.config TZ=UTC

# usage: keep NAME ARGUMENT...     An argument that begins with @ is the extension of a file that the command writes.
keep() {
    local name=${1//[\/.]/_} word words=()
    [[ $name =~ $pattern ]] || return 0
    shift
    for word in "$@"; do
        [[ $word == @* ]] && word=$folder/$name.${word#@}
        words+=("$word")
    done
    "$mpilens" "${words[@]}" 2>&1 | sed "s|$folder||g" >"$folder/$name.txt"
    echo "exit status ${PIPESTATUS[0]}" >>"$folder/$name.txt"
    # A report says when it was written.
    [[ ! -f $folder/$name.html ]] || sed -i -E "s/$(date +%F)[ T0-9:]*/TODAY/g" "$folder/$name.html"
}

own=(resources/recordings/*.mpilens resources/examples/* tests/fixtures/{runs,formats}/* tests/fixtures/cluster/*.mpilens
    tests/fixtures/workspaces/*.csv)
mapfile -t others < <(find ../shared/results ../shared/cases/files -type f 2>/dev/null | sort)
((${#others[@]})) || echo "../shared is absent, so only the project's own files are used." >&2
for file in "${own[@]}" "${others[@]}"; do
    keep "show-$file" show "$file"
    keep "json-$file" export --format json "$file"
    keep "csv-$file" export "$file"
    keep "osu-$file" export --format osu "$file"
    keep "compare-$file" compare --base "$file" --new "$file"
done
for file in "${own[@]}"; do
    keep "fit-$file" fit --json --textbook "$file"
    keep "diagnose-$file" diagnose --json "$file"
    keep "samples-$file" export --format samples "$file"
    keep "mpptest-$file" export --format mpptest "$file"
    keep "plot-$file" plot "$file" -o @svg
    keep "report-$file" report "$file" -o @html
    keep "masked-report-$file" report --mask "$file" -o @html
done

examples=(resources/examples/*)
keep compare-examples compare --json --base "${examples[0]}" --new "${examples[1]}"
keep compare-osu-imb compare --base tests/fixtures/formats/osu.txt --new tests/fixtures/formats/imb.txt
keep plot-ratio plot --ratio "${examples[@]}" -o @svg
keep report-base report --base "${examples[@]}" -o @html
keep report-workspace report tests/fixtures/workspaces/version1.mpiws -o @html
keep list list --markdown
for file in resources/schedules/* tests/fixtures/schedule/*.kschedule; do
    profile=(--profile tests/fixtures/schedule/profile-v1.json)
    keep "schedule-$file" schedule show "$file"
    keep "predict-$file" schedule predict --json "$file" "${profile[@]}"
    keep "predict-from-runs-$file" schedule predict --json "$file" --profile tests/fixtures/formats/imb.txt
    keep "plot-timeline-$file" schedule predict "$file" "${profile[@]}" --figure timeline --plot @svg
    keep "report-$file" report "$file" -o @html
done
