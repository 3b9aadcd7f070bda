#!/bin/sh
# study.sh BIN FOLDER: profiles MADbench on several rank counts, gang counts and remaps, and compares the runs.
# BIN holds ipm and madbench. FOLDER is made, and gets a folder for each run and the page study.html.
set -eu

: "${MPIEXEC:=mpiexec}" "${RANKS:=1 2 4}" "${NPIX:=2000}" "${NBIN:=8}" "${BSIZE:=128}"
bin=$(realpath "$1")
mkdir -p "$2"
cd "$2"

# As the smallest parallel run: in a job of several nodes, a launcher may put a mere two ranks on two of them.
# shellcheck disable=SC2086 # RANKS is a list
fewest=$(printf '%s\n' $RANKS | sort -n | grep -vxm 1 1 || echo 2)
echo "Calibrating on $fewest ranks"
# shellcheck disable=SC2086 # MPIEXEC may hold options
"$bin/ipm" calibrate -o machine.json -- $MPIEXEC -n "$fewest"

set --
for ranks in $RANKS; do
  # One gang, and as many as the ranks and the bins allow.
  most=$((ranks < NBIN ? ranks : NBIN))
  while [ $((ranks % most)) != 0 ]; do most=$((most - 1)); done
  for gangs in $(printf '1\n%s\n' "$most" | uniq); do
    for remap in pdgemr2d custom; do
      run=P$ranks-G$gangs-$remap
      echo "MADbench with ranks $ranks, gangs $gangs, remap $remap"
      mkdir "$run"
      # shellcheck disable=SC2086
      "$bin/ipm" run -o "$run" -- $MPIEXEC -n "$ranks" "$bin/madbench" --remap "$remap" "$NPIX" "$NBIN" "$gangs" "$BSIZE" \
        >"$run/output.txt" 2>&1 || { cat "$run/output.txt" >&2; exit 1; }
      set -- "$@" "$run"/*.ipm.xml
    done
  done
done

echo
"$bin/ipm" compare "$@" --machine machine.json -o "$PWD/study.html"
