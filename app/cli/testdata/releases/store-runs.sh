#!/usr/bin/env bash
# Has a release of Warpscope store runs that between them use every stored field, then resume copies of them.
# The archive holds the first under stored/, and the samples and results of the second under resumed/.
# Usage, as root: store-runs.sh WARPSCOPE ARCHIVE.zip. It works in /runs, under the host name "host".
set -euo pipefail
if [[ $(hostname) != host ]]; then
  exec unshare --uts bash -c 'hostname host && exec "$@"' - "$0" "$@"
fi
warpscope=$(realpath "$1")
archive=$(realpath -m "$2")
here=$(realpath "$(dirname "$0")")
root=$(git -C "$here" rev-parse --show-toplevel)

mkdir /runs
trap 'rm -rf /runs' EXIT
cd /runs
export HOME=/runs/.home CUDA_VISIBLE_DEVICES=
"$warpscope" runs-dir /runs
cp -r "$here/inputs" in
cp -r "$root"/sim/gromacs/testdata/{mixture,alchemy,rare,slab,endless} in/
cp "$root"/sim/namd/testdata/peptide/* in/namd/
cp "$root"/sim/amber/testdata/{opc,peptide,chamber,zinc}.{prmtop,rst7}.gz "$root"/sim/amber/testdata/peptide.leap.gz in/
gunzip in/*.gz

run() { # FOLDER STEPS ARGUMENT...
  "$warpscope" run --out "$1" --steps "$2" --device reference --seed 5 --set energy-steps=4 "${@:3}"
}
gromacs() { # FOLDER SYSTEM MDP SETTING...
  local settings=("${@:4}")
  run "$1" 20 "in/$2"/{conf.gro,topol.top,"$3.mdp"} "${settings[@]/#/--set=}"
}
amber() { # FOLDER STEPS SYSTEM CNTRL [MORE]
  printf 'A stored run\n&cntrl %s /\n%s\n' "$4" "${5:-}" >"in/$1.mdin"
  run "$1" "$2" "in/$3".{prmtop,rst7} "in/$1.mdin"
}

store_gromacs() {
  gromacs mesh mixture pme solute-only=yes nstxout-compressed=10
  gromacs ramp mixture force-switch annealing='periodic periodic'
  gromacs field mixture potential-switch
  gromacs groups mixture groups
  gromacs inertia mixture p3m tcoupl=nose-hoover tc-grps=System tau-t=0.5 ref-t=300 nsttcouple=2 nstpcouple=2 \
    pcoupl=parrinello-rahman pcoupltype=semiisotropic 'compressibility=4.5e-5 4.5e-5' 'ref-p=1 1'
  gromacs verlet mixture pme integrator=md-vv tcoupl=nose-hoover nh-chain-length=3 pcoupl=no nsttcouple=2 \
    coulomb-modifier=potential-switch rcoulomb-switch=0.8
  gromacs forms rare forms
  gromacs pulse rare field
  gromacs pull rare pull pull-coord1-start=yes pull-pbc-ref-prev-step-com=yes
  gromacs sliding rare pull pull-coord2-geometry=direction-periodic
  gromacs walls slab walls-9-3 wall-r-linpot=0.3
  gromacs dispersion slab lj-pme-arithmetic
  gromacs endless endless rigid
  sed -i 's/^4 1 300 300 300$/& 100 100 100/' in/alchemy/topol.top # a second restraint that changes
  gromacs relative alchemy relative
  gromacs gapsys alchemy gapsys dhdl-derivatives=no dhdl-print-energy=potential
  gromacs decouple alchemy decouple tcoupl=v-rescale tc-grps=System tau-t=0.5 ref-t=300 \
    pcoupl=c-rescale compressibility=4.5e-5 ref-p=1 refcoord-scaling=all
  gromacs growth alchemy growth
  gromacs motion alchemy motion
  run minimised 20 in/mixture/{conf.gro,topol.top,pme.mdp} --set integrator=steep --set nstxout=8
  run continued 20 in/mixture/{topol.top,pme.mdp} mesh/
}

store_amber() {
  local water='nstlim=99, cut=6, ntc=2, ntf=2, dt=0.002, tempi=300'
  amber sites 20 opc "$water, ntt=3, gamma_ln=2, ntp=3, csurften=1, gamma_ten=5, barostat=2, mcbarint=3, ntwr=-10,
    fswitch=5, iwrap=1, ntwx=10, ntwprt=8" '&ewald skinnb=0.5 /'
  amber impulses 20 zinc "$water, nrespa=2, vlimit=0.5, nscm=8, ntwe=6" \
    '&ewald skinnb=0.5, nfft1=15, nfft2=15, nfft3=15 /'
  amber born 20 peptide 'nstlim=99, igb=8, saltcon=0.2, tempi=200, ntr=1, restraint_wt=2, restraintmask=":2", gbsa=1'
  amber nmr 20 peptide 'nstlim=99, igb=5, gbsa=3, tempi=200, nmropt=1' "&wt type='DUMPFREQ', istep1=5 /
&wt type='REST', istep1=0, istep2=50, value1=0.5, value2=1 /
&wt type='END' /
DISANG=nmr.rst
DUMPAVE=dump.dat"
  amber minimiser 20 chamber 'imin=1, maxcyc=99, ntb=0, cut=999'
  amber converged 999 peptide 'imin=1, maxcyc=999, drms=20, igb=1'
  amber failed 999 peptide 'nstlim=999, igb=1, dt=0.004, tempi=900' || true
}

store_namd() {
  for name in changes colvars images; do run "$name" 20 "in/namd/$name.conf"; done
  cp colvars/trajectory.dcd in/namd/frames.dcd
  "$warpscope" run --out frames --device reference in/namd/frames.conf
}

# A chain whose second part has run. Its third has not begun, since it found the second one stopped.
store_chain() {
  printf 'A later part\n&cntrl nstlim=99, igb=8, saltcon=0.2, irest=1, ntx=5, ntt=1, tautp=0.1 /\n' >in/next.mdin
  run second 20 in/peptide.{prmtop,leap} in/next.mdin --after born --limits M2090
  cp second/status.json in/finished.json
  sed -i '0,/"finished"/s//"stopped"/' second/status.json
  run waiting 20 in/peptide.{prmtop,leap} in/next.mdin --after second || true
  mv in/finished.json second/status.json
}

store_upgraded() {
  python3 -m zipfile -e "$here/0.1.0-runs.zip" in/old
  "$warpscope" run --again in/old/stored/stages --out upgraded --device reference
}

store_several() {
  printf 'A rung\n&cntrl nstlim=99, igb=1, ntt=3, gamma_ln=2, tempi=300 /\n' >in/rung.mdin
  run ladder 20 in/peptide.{prmtop,rst7} in/rung.mdin --temperatures 300,310,320 --exchange-every 10
  mkdir stage-files
  cp in/peptide.{prmtop,rst7} stage-files/
  printf 'Minimising\n&cntrl imin=1, maxcyc=10, igb=1 /\n' >stage-files/step1.in
  printf 'Heating\n&cntrl nstlim=20, ntpr=4, igb=1, ntt=3, gamma_ln=2, tempi=300 /\n' >stage-files/step2.in
  "$warpscope" run stage-files --stages --out protocol --device reference --seed 5
}

store_stand_ins() {
  mkdir mdrun-files pull-files pmemd-files
  cp in/mixture/groups.tpr mdrun-files/md.tpr
  (cd mdrun-files && "$warpscope" mdrun -deffnm md -nsteps 20)
  cp in/rare/pull.tpr pull-files/md.tpr
  (cd pull-files && "$warpscope" mdrun -deffnm md -nsteps 20 -xvg none)
  cp in/peptide.{prmtop,rst7} pmemd-files/
  printf 'Forces\n&cntrl nstlim=20, igb=1, tempi=300, ig=5, ntpr=4, ntwx=10, ntwf=10 /\n' >pmemd-files/md.in
  (cd pmemd-files && "$warpscope" pmemd -i md.in -p peptide.prmtop -c peptide.rst7 -o md.out)
}

store_gromacs
store_amber
store_namd
store_chain
store_upgraded
store_several
store_stand_ins
"$warpscope" drill grid-too-large --device cpu --out drill || true
"$warpscope" run in/network.toml --out network --steps 110 --device cpu
rm -r in

folders=(*/)
mkdir stored resumed
cp -a "${folders[@]}" stored/
# Each resumes with the others as they were stored.
for name in "${folders[@]%/}"; do
  case $name in
    *-files | frames) continue ;; # the frames are in a file that is gone
    network) resume=(--steps 400 --device cpu) ;;
    drill) resume=(--steps 210 --device cpu) ;;
    failed | converged) resume=(--steps 1000 --device reference) ;;
    protocol) resume=() ;;
    *) resume=(--steps 60 --device reference) ;;
  esac
  mkdir "resumed/$name"
  "$warpscope" resume "$name" "${resume[@]}" --json >"resumed/$name/result.json" || true
  echo "${resume[*]}" >"resumed/$name/flags"
  find "$name" \( -name '*.f64' -o -name energies.csv \) -exec cp --parents -t resumed {} +
  rm -r "${folders[@]}"
  cp -a stored/* .
done
python3 -m zipfile -c "$archive" stored resumed
