#!/usr/bin/env bash
# Runs the program without a display, as a user would: command_test.sh PATH/carom-viewer
set -euo pipefail
viewer=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

# expect STATUS PATTERN ARGUMENT...
expect() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    "$viewer" "$@" >"$scratch/output" 2>&1 || status=$?
    ((status == wanted)) && grep -Eq -- "$pattern" "$scratch/output" && return
    echo "carom-viewer $* ended with $status, not $wanted, or did not print '$pattern':"
    cat "$scratch/output"
    exit 1
}

expect 0 '^Usage: carom-viewer' --help
expect 0 '^carom-viewer [0-9]+\.[0-9]+\.[0-9]+$' --version
expect 0 '^tumbler +[[:alnum:]]' --list
expect 2 "unknown scene 'nothing'" nothing
expect 0 '^physics_ms: [0-9.]+$' --headless --autoplay --frames 30
expect 0 '^frames: 0$' small --headless --frames 0 --threads 64
expect 1 'cannot write' car --headless --frames 1 --screenshot "$scratch/missing/car.png"

# The same seed gives the same world with any number of threads, and another seed gives another.
expect 0 '^world_hash' shooter --headless --autoplay --frames 90 --seed 5
hash=$(grep ^world_hash "$scratch/output")
expect 0 "$hash" shooter --headless --autoplay --frames 90 --seed 5 --threads 2
expect 0 '^world_hash' shooter --headless --autoplay --frames 90 --seed 6
[[ $(grep ^world_hash "$scratch/output") != "$hash" ]]

# A PNG's signature, and then its width and height, 16 bytes in.
expect 0 '^frames: 0$' car --headless --frames 0 --size 400x320 --density 2 --screenshot "$scratch/car.png"
[[ $(od -An -tx1 -N4 "$scratch/car.png" | tr -d ' \n') == 89504e47 ]]
[[ $(od -An -tx1 -j16 -N8 "$scratch/car.png" | tr -d ' \n') == 0000032000000280 ]]

# A folder without the fonts is named, whether or not the built-in one then serves.
CAROM_FONT_DIR=$scratch "$viewer" car --headless --frames 0 --size 320x320 --screenshot "$scratch/car.png" \
    >"$scratch/output" 2>&1 || true
[[ $(grep -Fc "warning: cannot open DejaVuSans.ttf in CAROM_FONT_DIR, '$scratch'" "$scratch/output") == 1 ]]
