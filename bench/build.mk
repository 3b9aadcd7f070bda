# Each bench/*.mk defines phony targets that run a benchmark and print its figures, and adds them to BENCHMARKS.
# `make bench` runs them all, one at a time; `make bench BENCHMARKS=bench-calls` runs one. A missed target
# fails its benchmark, and `make bench` once the rest have run.

include $(filter-out bench/build.mk,$(sort $(wildcard bench/*.mk)))

run-bench: all $(TOOLS_READY)
	@status=0; for benchmark in $(BENCHMARKS); do \
	  printf '\n== %s\n' $$benchmark; $(MAKE) $$benchmark || status=1; \
	done; exit $$status
