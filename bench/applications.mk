BENCHMARKS += bench-remap bench-whole-run

# More PAIRS narrow the spread. A TURN_MS longer than the jobs runs them one after another; CONTROL=1 adds a
# second plain run.
.PHONY: bench-remap bench-whole-run
bench-remap: $(BUILD)/bin/madbench $(VENV_READY)
	@$(PYTHON) bench/remap.py $<

bench-whole-run: library $(BUILD)/bin/madbench $(BUILD)/bin/ocean $(VENV_READY)
	@$(PYTHON) bench/whole_run.py $(BUILD) $(if $(PAIRS),--pairs $(PAIRS)) $(if $(TURN_MS),--turn-ms $(TURN_MS)) \
	  $(if $(CONTROL),--control) $(if $(PEER),--peer $(PEER))
