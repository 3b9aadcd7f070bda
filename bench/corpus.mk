BENCHMARKS += bench-corpus

# CASES picks cases or sets of them, and KEEP=DIR keeps their profiles and programs. score-corpus scores those again.
CORPUS = IPM_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests $(PYTHON) -m corpus.benchmark $(CASES) $(if $(KEEP),--keep $(KEEP))

.PHONY: bench-corpus record-corpus score-corpus
bench-corpus: all
	@$(CORPUS)

record-corpus: all
	@$(CORPUS) --record

score-corpus: $(VENV_READY)
	@$(CORPUS) --no-run
