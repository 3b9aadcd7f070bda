#!/bin/sh
# trees.sh SETTINGS: writes a made-up alignment for MrBayes, with those settings of its chains.
set -eu
{
  echo '#NEXUS'
  echo 'begin data; dimensions ntax=40 nchar=300; format datatype=dna; matrix'
  awk 'BEGIN { for (taxon = 0; taxon < 40; taxon++) { printf "t%d ", taxon
         for (at = 0; at < 300; at++) printf "%s", substr("ACGT", (rand() < 0.8 ? at : int(4 * rand())) % 4 + 1, 1)
         print "" } }'
  echo '; end;'
  echo "begin mrbayes; set autoclose=yes nowarn=yes seed=1 swapseed=1; mcmc nruns=1 printfreq=100000 $1; end;"
} > trees.nex
