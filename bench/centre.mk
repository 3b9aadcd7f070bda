BENCHMARKS += bench-workload bench-place

.PHONY: bench-workload bench-place
bench-workload bench-place: bench-%: commands
	@PYTHONPATH=tests $(PYTHON) bench/$*.py $(BUILD)/bin/ipm
