#!/bin/sh
# Makes a story's world from an empty ocean, and three pictures of it, in the current folder.
set -eu
here=$(dirname "$0")
terrella=${TERRELLA:-terrella}

"$terrella" generate --preset empty-ocean --strokes "$here/land.geojson" --places "$here/places.geojson" \
    --clear-people --force -o story.terrella
lettering="--names own --labels --towns --roads --realms --markers --frame --compass --scale-bar"
# shellcheck disable=SC2086 # the lettering is several flags
{
    "$terrella" page story.terrella Endpaper --style ink --centre 45.3N,10.3E --square-km 790 $lettering \
        --title "The Two Crowns" --paper 9x7in --dpi 150
    "$terrella" page story.terrella Valley --style parchment --centre 44.3N,9.2E --square-km 11 $lettering \
        --paper 9x7in --dpi 150
}
"$terrella" export story.terrella --page Endpaper -o endpaper.png
"$terrella" export story.terrella --page Valley -o valley.png
"$terrella" render story.terrella --at "Heron Tower" --stand --heading 55 --month 6 --hour 15 --width 1350 --height 600 -o tower.png
