BENCHMARKS += bench-report

.PHONY: bench-report
bench-report: commands
	@$(PYTHON) bench/report_scale.py $(BUILD)/bin/ipm
