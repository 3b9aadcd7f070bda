# The examples, built for MPICH where it is installed and otherwise with the mpicc on the PATH, and `make study`.

EXAMPLE_MPI := $(if $(shell command -v mpicc.mpich),.mpich)
EXAMPLE_FLAGS = -O3 -g -Wall -Wextra -fopenmp-simd -Ilibipm/include
# -lipm goes ahead of MPI, which the compiler wrapper adds last.
RELINK = -L$(BUILD)/lib -lipm -Wl,-rpath,'$$ORIGIN/../lib'

# The command, if it is installed and so is the compiler behind it.
working = $(shell $(1) --version >/dev/null 2>&1 && echo $(1))
EXAMPLE_CC := $(call working,mpicc$(EXAMPLE_MPI))
EXAMPLE_CXX := $(call working,mpicxx$(EXAMPLE_MPI))
EXAMPLE_FC := $(call working,mpifort$(EXAMPLE_MPI))

# SCALAPACK_LIBS='-L/opt/scalapack/lib -lscalapack -lopenblas' names another build; it must match the MPI.
SCALAPACK_LIBS ?= $(if $(EXAMPLE_MPI),-lscalapack-mpich,-lscalapack-openmpi) -lopenblas
HAVE_SCALAPACK := $(shell $(or $(EXAMPLE_CC),false) -shared -o /dev/null $(SCALAPACK_LIBS) 2>/dev/null && echo yes)

PATTERNS = $(patsubst examples/%.c,$(BUILD)/bin/%,$(wildcard examples/*.c))
RINGS = $(BUILD)/bin/ring-c $(if $(EXAMPLE_CXX),$(BUILD)/bin/ring-cpp) $(if $(EXAMPLE_FC),$(BUILD)/bin/ring-fortran)

examples: $(if $(EXAMPLE_CC),$(PATTERNS) $(RINGS)) $(if $(HAVE_SCALAPACK),$(BUILD)/bin/madbench)
	$(if $(HAVE_SCALAPACK),,@echo "Skipping MADbench: cannot link $(SCALAPACK_LIBS) (make study installs them)")

$(PATTERNS): $(BUILD)/bin/%: examples/%.c examples/example.h
	@mkdir -p $(@D)
	$(EXAMPLE_CC) $(EXAMPLE_FLAGS) $< -o $@ -lm

$(BUILD)/bin/madbench: $(wildcard examples/madbench/*.[ch]) examples/example.h
	@mkdir -p $(@D)
	$(EXAMPLE_CC) $(EXAMPLE_FLAGS) $(filter %.c,$^) -o $@ $(SCALAPACK_LIBS) -lm

$(BUILD)/bin/ring-c: examples/ring/ring.c | library
	@mkdir -p $(@D)
	$(EXAMPLE_CC) $(EXAMPLE_FLAGS) $< -o $@ $(RELINK)

$(BUILD)/bin/ring-cpp: examples/ring/ring.cpp | library
	@mkdir -p $(@D)
	$(EXAMPLE_CXX) $(EXAMPLE_FLAGS) -DOMPI_SKIP_MPICXX $< -o $@ $(RELINK)

$(BUILD)/bin/ring-fortran: examples/ring/ring.f90 | library
	@mkdir -p $(@D)
	$(EXAMPLE_FC) -O2 -g -Wall -I$(BUILD)/include $< -o $@ $(RELINK)

# make study RANKS='16 64' NPIX=10000 NBIN=16 MPIEXEC=srun runs it at another size.
.PHONY: study run-study
study:
	@scripts/install-packages $@
	@$(MAKE) run-$@

run-study: all
	$(if $(HAVE_SCALAPACK),,$(error The study needs MADbench, which needs ScaLAPACK and OpenBLAS; set SCALAPACK_LIBS))
	rm -rf $(BUILD)/study
	OMPI_MCA_rmaps_base_oversubscribe=1 MPIEXEC='$(or $(MPIEXEC),mpiexec$(EXAMPLE_MPI))' \
	  examples/study.sh $(BUILD)/bin $(BUILD)/study
