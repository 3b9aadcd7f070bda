# make            builds into build/, for each MPI that is installed
# make demo       profiles an example
# make test       runs the tests, on all CPUs; PYTEST_FLAGS='-k ring' picks some
# make test-slow  runs the tests that download packages or take long: other MPIs, old systems, installing
# make test-slurm runs the manual's recipe for a centre on a Slurm cluster of its own; it needs root
# make test-firefox goes through the pages in Firefox, as test-slow does in Chromium
# make test-lowest runs the reporter's tests on the lowest Python and packages that pyproject.toml allows
# make record     records the profiles that the tests of findings read; JOBS='sick/polling' picks some
# make lint       runs the formatters, linters and type checker
# make bench      runs the benchmarks; PEER=/path/to/profiler.so measures that tool too
# make bench-corpus scores the findings on planted mistakes; make record-corpus records them for the tests
# make study      runs MADbench at several sizes, and writes a page that compares them
# make backend    adds a backend for the MPI of MPICC=/path/to/mpicc
# make install    installs under DESTDIR and PREFIX; with PORTABLE=yes, libraries that run on glibc 2.17 and later;
#                 LOGDIR=/path makes its module file collect every job's profile there
# make clean      removes what was built
#
# demo, test, lint, bench and study first install the Debian or Ubuntu packages that they lack.

# Not from the environment, where conda sets BUILD for its own ends.
BUILD = build
PREFIX ?= /usr/local
VENV = .venv
SYSTEM_PYTHON ?= python3

PYTHON = $(abspath $(VENV))/bin/python
VENV_READY = $(VENV)/.ready
TOOLS_READY = $(VENV)/.tools-ready
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
COMMANDS := $(shell sed -n 's/^\([a-z_]*\) = "ipm\..*/\1/p' pyproject.toml)
# Without the hook, pip leaves building the library to this file.
PIP_INSTALL = HATCH_BUILD_NO_HOOKS=1 $(1) -m pip install --quiet --disable-pip-version-check

MAKEFLAGS += --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

.DELETE_ON_ERROR:
.PHONY: all library examples native commands demo test test-slow test-slurm test-firefox test-lowest record lint bench install install-module clean
.PHONY: run-demo run-test run-lint run-bench tidy-library

all: native commands examples

-include libipm/build.mk
-include examples/build.mk
include bench/build.mk
-include report/xml-parser/build.mk

native: library $(BUILD)/lib/pkgconfig/ipm.pc
commands: xml-parser $(COMMANDS:%=$(BUILD)/bin/%)

$(VENV_READY): pyproject.toml
	@test -x $(VENV)/bin/pip || scripts/make-venv $(SYSTEM_PYTHON) $(VENV)
	$(call PIP_INSTALL,$(PYTHON)) --editable '.[generator]'
	@touch $@

$(TOOLS_READY): $(VENV_READY)
	$(call PIP_INSTALL,$(PYTHON)) --editable '.[dev]'
	@touch $@

# Copies, not links: `ipm` looks for the library in the lib/ beside its own bin/.
$(COMMANDS:%=$(BUILD)/bin/%): $(VENV_READY)
	install -D $(VENV)/bin/$(@F) $@

$(BUILD)/lib/pkgconfig/ipm.pc: scripts/ipm.pc.in pyproject.toml
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< > $@

# A second make does the work, since the first looked for MPIs before they were installed.
demo test lint bench:
	@scripts/install-packages $@
	@$(MAKE) run-$@

DEMO_MPIEXEC = $(if $(shell command -v mpiexec.mpich),mpiexec.mpich,mpiexec)

run-demo: all
	$(BUILD)/bin/ipm run -o $(BUILD)/demo -- $(DEMO_MPIEXEC) -n 2 $(BUILD)/bin/halo

# The tests start `ipm` hundreds of times, and each start is twice as quick with its bytecode kept.
FOR_TESTS = env -u MAKEFLAGS -u MAKELEVEL -u PYTHONDONTWRITEBYTECODE IPM_BUILD=$(abspath $(BUILD))

run-test: all $(TOOLS_READY)
	$(FOR_TESTS) $(PYTHON) -m pytest -n auto $(PYTEST_FLAGS)

test-slow:
	@$(MAKE) test PYTEST_FLAGS="-m slow $(PYTEST_FLAGS)"

test-slurm: WORKERS = -n 0
test-slurm test-firefox: test-%:
	@scripts/install-packages $*
	@$(MAKE) test PYTEST_FLAGS="-m $* $(WORKERS) $(PYTEST_FLAGS)"

# The environment is a prefix like any other, so that its `ipm` finds the library.
LOWEST = $(abspath $(BUILD))/lowest
LOWEST_TESTS = tests/report tests/centre tests/compare/test_compare.py tests/library/test_generator.py \
  $(addprefix tests/page/test_,page_analyses.py pattern.py) $(addprefix tests/launch/test_,cli.py hang.py preload.py)

$(LOWEST)/.ready: pyproject.toml scripts/make-lowest-venv
	scripts/make-lowest-venv $(LOWEST)
	@touch $@

test-lowest: all $(LOWEST)/.ready
	@ln -sf $(abspath $(PROGRAMS)) $(LOWEST)/bin
	@ln -sf $(abspath $(BUILD))/lib/libipm*.so $(addprefix $(abspath $(BUILD))/lib/,$(PLATFORMS) $(PLATFORMS_32)) $(LOWEST)/lib
	$(FOR_TESTS) IPM_COMMAND=$(LOWEST)/bin/ipm \
	  $(LOWEST)/bin/python -m pytest -n auto $(LOWEST_TESTS) $(PYTEST_FLAGS)

record: all $(TOOLS_READY)
	IPM_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(PYTHON) -m recordings.record $(JOBS)

C_FILES = $(shell find libipm examples bench report tests -name '*.[ch]' -o -name '*.cpp')
SHELL_FILES = $(shell grep -rlI '^.!/bin/sh' .ci scripts libipm examples bench tests/corpus report/ipm/site)

run-lint: $(TOOLS_READY) lint-scripts tidy-library tidy-programs
	@$(MAKE) --silent library BUILD=$(BUILD)/lint CFLAGS=-O2 WERROR=-Werror > /dev/null
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SHELL_FILES)

# Node serves only to check the scripts of the HTML pages. `npx biome check --write` formats them.
.PHONY: lint-scripts
lint-scripts: node_modules/.ready
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc

node_modules/.ready: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

# All C and C++ outside the library, through the compiler's warnings and clang-tidy's.
# GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short.
TIDY_PROGRAMS := $(addprefix tidy/,$(filter-out libipm/% %.h,$(C_FILES)))
PROGRAM_LANGUAGE = $(if $(filter %.c,$*),-D_GNU_SOURCE=) -Wall -Wextra -Ilibipm -Ilibipm/include -I$(GENERATED) \
  $(patsubst -I%,-isystem %,$(filter -I%,$(shell mpicc.mpich -show)))
# This call exists only in the spec that its test writes.
tidy/tests/extension/toy/module.c: TIDY_FLAGS = $(LIB_LANGUAGE) -DIPM_CALL_toy_launch=0
.PHONY: tidy-programs $(TIDY_PROGRAMS)
tidy-programs: $(TIDY_PROGRAMS)
$(TIDY_PROGRAMS): tidy/%: $(GENERATED)/call_list.h
	@$(CC) $(or $(TIDY_FLAGS),$(PROGRAM_LANGUAGE)) -fopenmp -Werror -Wno-stringop-overflow -Og -S $* -o /dev/null
	@clang-tidy --quiet $* -- $(or $(TIDY_FLAGS),$(PROGRAM_LANGUAGE)) -fno-caret-diagnostics

STAGE = $(DESTDIR)$(PREFIX)
IS_PORTABLE = $(filter-out no No NO 0 off false,$(PORTABLE))

# The commands get a Python environment of their own, so that they outlive the checkout. All users must be able to read it.
install: native xml-parser install-module $(if $(IS_PORTABLE),portable)
	rm -rf '$(STAGE)/libexec/ipm'
	umask 022 && scripts/make-venv $(SYSTEM_PYTHON) '$(STAGE)/libexec/ipm'
	umask 022 && $(call PIP_INSTALL,'$(STAGE)/libexec/ipm/bin/python') .
	install -D -t '$(STAGE)/bin' $(PROGRAMS)
	scripts/install-commands '$(STAGE)' $(COMMANDS)
	install -D -t '$(STAGE)/lib' $(BUILD)$(if $(IS_PORTABLE),/portable)/lib/libipm*.so
	for name in $(PLATFORMS_32); do install -D -t '$(STAGE)/lib/'$$name $(BUILD)/lib/$$name/libipm.so || exit; done
	for name in $(PLATFORMS); do install -d '$(STAGE)/lib/'$$name && ln -sf ../libipm.so '$(STAGE)/lib/'$$name || exit; done
	install -d '$(STAGE)/etc'
	install -D -m 644 -t '$(STAGE)/lib/ipm-python/ipm' $(PYTHON_PACKAGE)/*.py
	install -D -m 644 -t '$(STAGE)/lib/pkgconfig' $(BUILD)/lib/pkgconfig/ipm.pc
	install -D -m 644 -t '$(STAGE)/include' $(BUILD)/include/ipm.*

install-module:
	sed -e "s|@PREFIX@|$$(realpath -ms '$(PREFIX)')|" -e 's|@LOGDIR@|$(LOGDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	  scripts/modulefile.in | install -D -m 644 /dev/stdin '$(STAGE)/share/modulefiles/ipm/$(VERSION)'

clean:
	rm -rf $(BUILD) $(XML_PARSER)
