#!/bin/sh
# Writes water.tpr, a box of water for GROMACS, into the present folder.
set -eu
cat > md.mdp <<END
integrator = md
dt = 0.002
cutoff-scheme = Verlet
coulombtype = PME
rcoulomb = 0.9
rvdw = 0.9
tcoupl = v-rescale
tc-grps = System
tau-t = 0.1
ref-t = 300
ld-seed = 1
gen-vel = yes
gen-temp = 300
gen-seed = 1
END
printf '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n[ system ]\nwater\n[ molecules ]\n' > water.top
gmx -quiet solvate -cs spc216.gro -box 3.6 3.6 3.6 -o water.gro -p water.top
gmx -quiet grompp -f md.mdp -c water.gro -p water.top -o water.tpr -maxwarn 2
