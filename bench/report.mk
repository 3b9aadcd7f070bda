BENCHMARKS += bench-report

.PHONY: bench-report
bench-report: commands
	@$(PYTHON) bench/report_scale.py $(BUILD)/bin/ipm

BENCHMARKS += bench-pages

.PHONY: bench-pages
bench-pages: commands
	@PYTHONPATH=tests $(PYTHON) bench/pages.py $(BUILD)/bin/ipm
