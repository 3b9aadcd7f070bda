BENCHMARKS += bench-remap bench-whole-run

# More PAIRS narrow the spread.
.PHONY: bench-remap bench-whole-run
bench-remap: $(BUILD)/bin/madbench $(VENV_READY)
	@$(PYTHON) bench/remap.py $<

bench-whole-run: library $(BUILD)/bin/madbench $(BUILD)/bin/ocean $(VENV_READY)
	@$(PYTHON) bench/whole_run.py $(BUILD) $(if $(PAIRS),--pairs $(PAIRS)) $(if $(PEER),--peer $(PEER))
