#!/bin/sh
# Writes a lid-driven cavity for OpenFOAM, split in two, into the present folder. SHARE is rank 0's share of the cells.
set -eu
: "${END_TIME:=0.03}" "${WRITE_INTERVAL:=1000}" "${WRITE_FORMAT:=ascii}" "${SHARE:=0.5}"
export WM_PROJECT_DIR=/usr/share/openfoam
mkdir -p 0 constant system
put() { { echo "FoamFile { version 2.0; format ascii; class $2; object ${1##*/}; }"; cat; } > "$1"; }
put system/blockMeshDict dictionary <<X
scale 0.1; vertices ((0 0 0) (1 0 0) (1 1 0) (0 1 0) (0 0 .1) (1 0 .1) (1 1 .1) (0 1 .1));
blocks (hex (0 1 2 3 4 5 6 7) (140 140 1) simpleGrading (1 1 1));
boundary (lid { type wall; faces ((3 7 6 2)); } walls { type wall; faces ((0 4 7 3) (2 6 5 1) (1 5 4 0)); }
          sides { type empty; faces ((0 3 2 1) (4 5 6 7)); });
X
put system/controlDict dictionary <<X
application icoFoam; startFrom startTime; startTime 0; stopAt endTime; endTime $END_TIME; deltaT 0.0005;
writeControl timeStep; writeInterval $WRITE_INTERVAL; writeFormat $WRITE_FORMAT; writePrecision 8; runTimeModifiable true;
X
put system/fvSchemes dictionary <<X
ddtSchemes { default Euler; } gradSchemes { default Gauss linear; } divSchemes { default Gauss linear; }
laplacianSchemes { default Gauss linear orthogonal; } interpolationSchemes { default linear; } snGradSchemes { default orthogonal; }
X
put system/fvSolution dictionary <<X
solvers { p { solver PCG; preconditioner DIC; tolerance 1e-6; relTol 0.05; } pFinal { \$p; relTol 0; }
          U { solver smoothSolver; smoother symGaussSeidel; tolerance 1e-5; relTol 0; } }
PISO { nCorrectors 2; nNonOrthogonalCorrectors 0; pRefCell 0; pRefValue 0; }
X
put system/decomposeParDict dictionary <<X
numberOfSubdomains 2; method manual; manualCoeffs { dataFile "owners"; }
X
awk -v share="$SHARE" 'BEGIN { n = 140 * 140; print n "("; for (i = 0; i < n; i++) print (i >= share * n); print ")" }' |
  put constant/owners labelList
echo 'nu 0.01;' | put constant/transportProperties dictionary
put 0/U volVectorField <<X
dimensions [0 1 -1 0 0 0 0]; internalField uniform (0 0 0);
boundaryField { lid { type fixedValue; value uniform (1 0 0); } walls { type noSlip; } sides { type empty; } }
X
put 0/p volScalarField <<X
dimensions [0 2 -2 0 0 0 0]; internalField uniform 0;
boundaryField { lid { type zeroGradient; } walls { type zeroGradient; } sides { type empty; } }
X
blockMesh > mesh.log; decomposePar -force > decompose.log
