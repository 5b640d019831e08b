#!/usr/bin/env bash
# Packs the checks that need a card into dist/gpu-check, for a machine with no network and no Go.
# `make gpu-pack` runs it after a build. docs/contributing.md gives the variables that add material.
set -euo pipefail
cd "$(dirname "$0")/.."
go=${GO:-go}
out=$PWD/dist/gpu-check
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{bin,source}

cp bin/warpscope bin/warpscope-cuda "$work/bin/"
"$go" build -ldflags '-s -w' -o "$work/bin/" ./app/cmd/gpucheck
"$go" test -c -ldflags '-s -w' -o "$work/bin/" ./ui/internal/workstation
.ci/toolkit.sh "$go" test -c -tags cuda -ldflags '-s -w' -o "$work/bin/" ./gpu/mdgpu ./gpu/spikegpu ./gpu/device
# A program with planted faults, on the toolkit's runtime in both its forms.
install -D -m 644 -t "$work/subject" app/cmd/gpucheck/subject/subject.cu
.ci/toolkit.sh app/cmd/gpucheck/subject/build.sh "$work/subject"
# The tests read their fixtures, and some their own source.
git ls-files -z go.mod gpu kernels sim ui | xargs -0 cp --parents -t "$work/source"

shared=${WARPSCOPE_SHARED:-../shared}
for part in systems features networks protocols; do
  if [[ -d $shared/$part ]]; then
    mkdir -p "$work/shared"
    cp -rL "$shared/$part" "$work/shared/"
  fi
done
chmod -R u+w "$work"
[[ -z ${JOBS:-} ]] || cp -rL --no-preserve=mode "$JOBS" "$work/jobs"
# The stand-in takes only tpr files, and the card's machine may have no gmx.
for rung in md warm hot; do
  install -D -m 644 "app/standin/mdrun/testdata/$rung.tpr" "$work/standin/ladder/$rung/topol.tpr"
done
if [[ -d $work/jobs/dhfr-npt ]] && command -v gmx >/dev/null; then
  mkdir "$work/standin/dhfr-npt"
  (cd "$work/jobs/dhfr-npt" && gmx -quiet -nobackup grompp -f md.mdp -maxwarn 2 -po "$work/standin/mdout.mdp" \
    -o "$work/standin/dhfr-npt/topol.tpr" >/dev/null)
fi
[[ -z ${BASELINE:-} ]] || install -D -s -t "$work/baseline" "$BASELINE"/warpscope{,-cuda}

rm -rf "$out"
mkdir -p "$out"
# The programs share most of their code, which a long window finds.
tar -C "$work" --sort=name -c . | xz --lzma2=preset=1,dict=64MiB >"$out/kit.tar.xz"
[[ -z ${GROMACS:-} ]] || cp "$GROMACS" "$out/gromacs.tar.xz"
install -m 755 .ci/gpu-run.sh "$out/run"
du -sh "$out"
