BENCHMARKS += bench-calls bench-growth bench-memory bench-startup

.PHONY: bench-calls bench-growth bench-memory bench-startup
bench-calls bench-growth bench-memory bench-startup: bench-%: library $(VENV_READY)
	@$(PYTHON) bench/overhead.py $* $(BUILD)/lib/libipm.so $(PEER)
