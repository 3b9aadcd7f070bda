# The front library, a backend for each MPI, the spool reader and the tracer. Included by the top Makefile.

# The folders of libipm/modules that are built in; runtime/modules.h says what one may do.
MODULES = mpi papi posix python resources sampling

CFLAGS ?= -O2 -g
# A newer compiler's new warnings must not stop a user's build; `make lint` sets this.
WERROR ?=
LIB_OBJ = $(BUILD)/obj/libipm
GENERATED = $(BUILD)/generated
LIB_LANGUAGE = -std=gnu11 -D_GNU_SOURCE -DIPM_VERSION='"$(VERSION)"' -Ilibipm -I$(GENERATED) -Wall -Wextra
# Fortification would rename the very functions that are being defined. Vector copies of words just stored stall.
LIB_CFLAGS = $(LIB_LANGUAGE) $(WERROR) $(CFLAGS) -U_FORTIFY_SOURCE -fPIC -fvisibility=hidden -fno-plt -fno-tree-slp-vectorize -MMD -MP
# A wrapper saves each of these on every call if any of its rare paths uses it. Without them, only those paths spill.
FEWER_REGISTERS := $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),$(addprefix -ffixed-,r12 r13 r14 r15)) -fira-region=one -fno-tree-pre
# Padding inside a wrapper costs more than it gains. Only gcc has all of these.
WRAPPER_TUNING := $(if $(findstring clang,$(shell $(CC) --version)),,-falign-functions=64 -falign-jumps=1 -falign-loops=1 \
  -falign-labels=1 -fno-var-tracking $(FEWER_REGISTERS))
LIB_LDFLAGS = $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs,-z,now,-z,relro,-z,nodelete,-Bsymbolic-functions -pthread

# pip hands its build dependencies over in PYTHONPATH.
GENERATE = PYTHONPATH='wrappers-gen$(if $(PYTHONPATH),:$(PYTHONPATH))' $(PYTHON) -m wrappers_gen
GENERATOR := $(shell find wrappers-gen -type f -not -name '*.pyc')

objects_of = $(patsubst libipm/%.c,$(LIB_OBJ)/%.o,$(wildcard $(1:%=libipm/%/*.c)))
CORE_OBJECTS := $(call objects_of,base elf store stacks runtime profile collect)
FRONT_OBJECTS := $(CORE_OBJECTS) $(call objects_of,loader launcher $(MODULES:%=modules/%)) $(LIB_OBJ)/trampolines.o
BACKEND_SOURCES := $(wildcard libipm/modules/mpi/backend/*.c)

# Every MPI on PATH, or the one named by MPICC; and those of earlier runs, or their backends would go stale.
# A backend's name is its ABI and the version of its mpi.h.
MPICCS := $(if $(MPICC),$(MPICC),$(foreach name,mpicc.mpich mpicc.openmpi mpicc mpicc_abi,$(shell command -v $(name))))
MPICCS += $(filter-out $(MPICCS),$(shell cat $(GENERATED)/*/mpicc 2> /dev/null))
BACKEND_PAIRS := $(foreach mpicc,$(MPICCS),$(shell libipm/backend-name '$(mpicc)')=$(mpicc))
BACKENDS := $(sort $(foreach pair,$(filter-out =%,$(BACKEND_PAIRS)),$(firstword $(subst =, ,$(pair)))))
mpicc_of = $(patsubst $(1)=%,%,$(firstword $(filter $(1)=%,$(BACKEND_PAIRS))))

.PHONY: library backend front tidy-library
front: $(BUILD)/lib/libipm.so $(BUILD)/lib/libipmf.so $(BUILD)/bin/ipm-recover $(BUILD)/include/ipm.h $(BUILD)/include/ipm.f90
library: front $(BACKENDS:%=$(BUILD)/lib/libipm-%.so) $(if $(shell command -v gfortran),$(BUILD)/include/ipm.mod)
	$(if $(BACKENDS),,@echo 'No MPI was found, so nothing can be profiled yet: `make backend MPICC=/path/to/mpicc` adds one.')

backend: library
	$(if $(BACKENDS),,$(error MPICC must name the mpicc of an MPI that is compatible with MPICH, Open MPI or the standard ABI))

$(GENERATED)/call_list.h $(GENERATED)/trampolines.S: $(GENERATED)/%: $(GENERATOR) | $(VENV_READY)
	@mkdir -p $(@D)
	$(GENERATE) $* > $@

# A hash of every header of the library that a backend sees.
$(GENERATED)/backend_stamp.h: $(shell find libipm -name '*.h') $(GENERATED)/call_list.h
	@$(CC) $(LIB_LANGUAGE) -MM -MT '' libipm/modules/mpi/interface.h | tr -d ':\\' | xargs cat | sha256sum | \
	  sed 's/\([0-9a-f]*\).*/#define IPM_BACKEND_STAMP "\1"/' > $@

GENERATED_HEADERS = $(GENERATED)/call_list.h $(GENERATED)/backend_stamp.h

$(LIB_OBJ)/%.o: libipm/%.c $(GENERATED)/call_list.h | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(LIB_CFLAGS) -c $< -o $@

$(LIB_OBJ)/trampolines.o: $(GENERATED)/trampolines.S libipm/loader/trampoline.inc
	@mkdir -p $(@D)
	$(CC) -Ilibipm -c $< -o $@

$(BUILD)/lib/libipm.so: $(FRONT_OBJECTS) libipm/loader/exports.map
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) $(LIB_LDFLAGS) -Wl,-soname,libipm.so,--version-script=libipm/loader/exports.map $(FRONT_OBJECTS) -ldl -o $@

# What is preloaded into every program is lib/$PLATFORM/libipm.so. glibc puts its name for the processor there, so a
# 32-bit program gets an empty library. musl finds no such file and goes on, where the library itself would stop it.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
PLATFORMS = $(MACHINE) $(if $(filter x86_64,$(MACHINE)),haswell xeon_phi)
PLATFORMS_32 = $(if $(filter x86_64,$(MACHINE)),i586 i686)
front: $(patsubst %,$(BUILD)/lib/%/libipm.so,$(PLATFORMS) $(PLATFORMS_32))

$(PLATFORMS:%=$(BUILD)/lib/%/libipm.so): | $(BUILD)/lib/libipm.so
	@mkdir -p $(@D) && ln -sf ../libipm.so $@

$(PLATFORMS_32:%=$(BUILD)/lib/%/libipm.so):
	@mkdir -p $(@D) && $(CC) -m32 -shared -nostdlib -x c /dev/null -o $@

# IPM 2's users link and preload this beside libipm.so, which holds all that it did.
$(BUILD)/lib/libipmf.so:
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) $(LDFLAGS) -shared -Wl,-soname,libipmf.so -x c /dev/null -o $@

# The libraries once more, for glibc 2.17: a newer one would stop every program in an older container.
SYSROOT = $(abspath $(BUILD))/glibc-2.17/$(MACHINE)-conda-linux-gnu/sysroot
OLD_GLIBC_FLAGS = --sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -L$(SYSROOT)/lib64 -idirafter /usr/include
.PHONY: portable
portable: | $(SYSROOT) $(VENV_READY)
	@$(MAKE) library BUILD=$(BUILD)/portable CFLAGS='$(CFLAGS) $(OLD_GLIBC_FLAGS)' MPICCS='$(MPICCS)'

$(SYSROOT):
	@command -v micromamba > /dev/null || { echo 'This needs micromamba, or SYSROOT=/root/of/an/old/system.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $(BUILD))/glibc-2.17 --channel conda-forge \
	  sysroot_linux-$(patsubst x86_%,%,$(MACHINE))=2.17

# The core needs no MPI, so tests and benchmarks link to it alone.
$(LIB_OBJ)/libcore.a: $(CORE_OBJECTS)
	@$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/bin/ipm-recover: $(call objects_of,collect/recover) $(LIB_OBJ)/libcore.a
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -pthread -o $@

# Only this program links libunwind, and all else works without it.
UNWIND_LIBS ?= -lunwind-ptrace -lunwind-generic -lunwind
HAS_UNWIND := $(shell echo 'int main(void) { return !_UPT_create(0); }' | \
  $(CC) $(CFLAGS) $(LDFLAGS) -include libunwind-ptrace.h -x c - $(UNWIND_LIBS) -o /dev/null 2> /dev/null && echo yes)
PROGRAMS = $(BUILD)/bin/ipm-recover $(if $(HAS_UNWIND),$(BUILD)/bin/ipm-stacks)
native: $(PROGRAMS)
	$(if $(HAS_UNWIND),,@echo 'libunwind was not found, so `ipm top --stacks` is left out.')

$(BUILD)/bin/ipm-stacks: $(call objects_of,tracer) $(LIB_OBJ)/collect/recover/spools.o $(LIB_OBJ)/libcore.a
	@mkdir -p $(@D)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(UNWIND_LIBS) -pthread -o $@

$(BUILD)/include/ipm.h $(BUILD)/include/ipm.f90: $(BUILD)/include/%: libipm/include/%
	install -D -m 644 $< $@

# What `import ipm` finds under `ipm run`.
PYTHON_PACKAGE = $(BUILD)/lib/ipm-python/ipm
native: $(PYTHON_PACKAGE)/__init__.py $(PYTHON_PACKAGE)/regions.py

$(PYTHON_PACKAGE)/__init__.py: libipm/modules/python/stand_in.py
	install -D -m 644 $< $@

$(PYTHON_PACKAGE)/regions.py: report/ipm/api/regions.py
	install -D -m 644 $< $@

$(BUILD)/include/ipm.mod: $(BUILD)/include/ipm.f90
	gfortran -fsyntax-only -J$(@D) $< && touch $@

# $(1) is a backend's name. Its mpicc only finds the header: the backend links to no MPI.
define BACKEND_RULES
$(GENERATED)/$(1)/wrappers.c: $(GENERATOR) | $(VENV_READY)
	@mkdir -p $$(@D)
	@realpath -s "$$$$(command -v $(call mpicc_of,$(1)))" > $$(@D)/mpicc
	echo '#include <mpi.h>' > $$(@D)/header.c && libipm/preprocess $(call mpicc_of,$(1)) $$(@D)/header.c > $$(@D)/header.i
	$(GENERATE) wrappers.c $$(@D)/header.i > $$@

$(1)_INCLUDE = $$$$(sed -n 's|^. [0-9]* "\(.*\)/mpi\(_abi\)\?\.h".*|-isystem \1|p' $(GENERATED)/$(1)/header.i | sort -u) \
  $(if $(filter abi-%,$(1)),-DMPI_ABI)
$(1)_OBJECTS = $(BACKEND_SOURCES:libipm/modules/mpi/backend/%.c=$(LIB_OBJ)/backend-$(1)/%.o) $(LIB_OBJ)/backend-$(1)/wrappers.o

$(LIB_OBJ)/backend-$(1)/%.o: libipm/modules/mpi/backend/%.c $(GENERATED)/call_list.h | $(GENERATED_HEADERS) $(GENERATED)/$(1)/wrappers.c
	@mkdir -p $$(@D)
	@echo "CC $$< for $(1)"
	@$(CC) $(LIB_CFLAGS) -fexceptions $$($(1)_INCLUDE) -c $$< -o $$@

$(LIB_OBJ)/backend-$(1)/wrappers.o: $(GENERATED)/$(1)/wrappers.c $(GENERATED)/call_list.h
	@mkdir -p $$(@D)
	@echo "CC $$<"
	@$(CC) $(LIB_CFLAGS) -fexceptions $(WRAPPER_TUNING) $$($(1)_INCLUDE) -c $$< -o $$@

$(BUILD)/lib/libipm-$(1).so: $$($(1)_OBJECTS) $(BUILD)/lib/libipm.so
	@echo "LINK $$@"
	@$(CC) $(LIB_LDFLAGS) $$(BACKEND_LDFLAGS) $$^ -o $$@

.PHONY: $(BACKEND_SOURCES:%=tidy-$(1)/%)
$(BACKEND_SOURCES:%=tidy-$(1)/%): tidy-$(1)/%: $(GENERATED_HEADERS) $(GENERATED)/$(1)/wrappers.c
	@clang-tidy --quiet $$* -- $(LIB_LANGUAGE) -fno-caret-diagnostics $$($(1)_INCLUDE)
endef
$(foreach backend,$(BACKENDS),$(eval $(call BACKEND_RULES,$(backend))))

TIDY_FRONT := $(addprefix tidy-front/,$(filter-out $(BACKEND_SOURCES),$(shell find libipm -name '*.c')))
.PHONY: $(TIDY_FRONT)
$(TIDY_FRONT): tidy-front/%: $(GENERATED_HEADERS)
	@clang-tidy --quiet $* -- $(LIB_LANGUAGE) -fno-caret-diagnostics
tidy-library: $(TIDY_FRONT) $(foreach backend,$(firstword $(BACKENDS)),$(BACKEND_SOURCES:%=tidy-$(backend)/%))

-include $(shell find $(LIB_OBJ) -name '*.d' 2> /dev/null)
