#!/bin/sh
# Adds two planted inputs to water.tpr, in the folder that bench/applications/gromacs.sh has filled.
set -eu
{
  cat md.mdp
  printf '%s = 1\n' nstxout nstvout nstxout-compressed nstlog nstenergy nstcalcenergy
} > output.mdp
gmx -quiet grompp -f output.mdp -c water.gro -p water.top -o output.tpr -maxwarn 2
# Half of this box is vacuum.
gmx -quiet editconf -f water.gro -o slab.gro -box 7.2 3.6 3.6 -noc
gmx -quiet grompp -f md.mdp -c slab.gro -p water.top -o slab.tpr -maxwarn 2
