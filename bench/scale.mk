BENCHMARKS += bench-finalize bench-writer

.PHONY: bench-finalize bench-writer
bench-finalize: library $(VENV_READY)
	@$(PYTHON) bench/finalize.py $(BUILD)/lib/libipm.so

bench-writer: $(BUILD)/obj/bench/writer
	@$< $(BUILD)/obj/bench

$(BUILD)/obj/bench/writer: bench/scale/writer.c $(LIB_OBJ)/libcore.a
	@mkdir -p $(@D)
	@$(CC) $(LIB_LANGUAGE) $(CFLAGS) $^ -pthread -ldl -o $@

tidy/bench/scale/writer.c: TIDY_FLAGS = $(LIB_LANGUAGE)
tidy/bench/scale/writer.c: $(GENERATED)/call_list.h
