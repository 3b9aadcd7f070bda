BENCHMARKS += bench-sampling-cost bench-sampling-memory bench-sampling-perf

.PHONY: bench-sampling-cost bench-sampling-memory bench-sampling-perf
bench-sampling-cost bench-sampling-memory bench-sampling-perf: bench-sampling-%: library commands
	@$(PYTHON) bench/sampling.py $* $(BUILD) $(if $(PAIRS),--pairs $(PAIRS))
