#!/usr/bin/env bash
# Plays the real window on a display of its own, with real key and mouse events: window_test.sh PATH/carom-viewer
# It waits on what the title says, never for a fixed time, so a slow machine only makes it slower.
set -euo pipefail
viewer=$1
for tool in Xvfb xdotool; do
    command -v $tool >/dev/null || { echo "$tool is not installed" && exit 77; }
done

PATIENCE=120 # seconds, for any one thing
scratch=$(mktemp -d)
server="" program="" window=""
finish() {
    # shellcheck disable=SC2086
    kill $program $server 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap finish EXIT

title() { xdotool getwindowname "$window" 2>/dev/null || true; }

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + PATIENCE))
    shift
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "Gave up waiting for $what. The title is: $(title)"
            cat "$scratch"/*.log
            exit 1
        fi
        sleep 0.05
    done
    echo "saw $what"
}

title_has() { [[ $(title) =~ $1 ]]; }
title_lacks() { [[ $(title) =~ ^Carom ]] && ! title_has "$1"; }
find_window() { window=$(xdotool search --onlyvisible --name '^Carom \|' 2>/dev/null); }
has_ended() { ! kill -0 "$program" 2>/dev/null; }

Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp -noreset 3>"$scratch/display" 2>"$scratch/server.log" &
server=$!
await "the display" test -s "$scratch/display"
DISPLAY=:$(<"$scratch/display")
# The graphics drivers keep memory until exit.
export DISPLAY SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy ASAN_OPTIONS=detect_leaks=0

"$viewer" --size 640x480 >"$scratch/viewer.log" 2>&1 &
program=$!
await "the window" find_window
xdotool windowfocus --sync "$window"

await "a ball in the lane" title_has 'pinball \| score 0, .*in lane'
xdotool keydown z
await "the left flipper rise" title_has 'left flipper up'
xdotool keyup z keydown Shift_R
await "the right flipper rise" title_has 'right flipper up'
xdotool keyup Shift_R
await "both fall" title_lacks 'flipper up'
xdotool keydown space
await "the plunger drawn" title_has 'plunger full'
xdotool keyup space
await "a score" title_has 'score [1-9]'

xdotool key p
await "the pause" title_has 'paused at frame ([0-9]+)'
frame=${BASH_REMATCH[1]}
xdotool key period
await "a single step" title_has "paused at frame $((frame + 1))\$"
xdotool key comma comma
await "two steps back" title_has "paused at frame $((frame - 1))\$"

xdotool key Tab
await "the menu" title_has 'scenes$'
xdotool key Down Down Down Down Return
await "another scene" title_has '^Carom \| rewind$'

# The scene's frame, 32 by 18 about (0, 7), now spans the window: 25 points to a unit about (400, 300).
xdotool windowmove "$window" 0 0 windowsize --sync "$window" 800 600
picks_top_lintel() { xdotool mousemove 450 199 click 1 && title_has '(body|dragging) at (1\.9|2\.0).*, 11\.0'; }
await "the top lintel picked in the resized window" picks_top_lintel
xdotool mousedown 1
await "it held" title_has 'dragging'
xdotool mousemove 262 112
await "it follow the mouse to (-5.5, 14.5)" title_has 'dragging at -5\.[3-7][0-9], 14\.[3-7]'
xdotool mouseup 1
# Where it lands, on the floor or on the blocks below, depends on how it was moving when it was let go.
await "it fall by over 4 units" title_has 'body at .*, -?[0-9]\.'

xdotool key 1 2 3 4 5 6 7 8 t
await "slow motion under every overlay" title_has '1/4 speed'
xdotool key q
await "the program end" has_ended
wait "$program"
program=""
if grep -a 'carom[-_]' "$scratch/viewer.log"; then exit 1; fi

# With no sound card it plays on, and says nothing about it.
SDL_AUDIODRIVER=alsa ALSA_CONFIG_PATH=/dev/null "$viewer" --size 320x320 --frames 1 >"$scratch/silent.log" 2>&1
if grep -a ALSA "$scratch/silent.log"; then exit 1; fi
