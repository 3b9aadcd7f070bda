BENCHMARKS += bench-python

# The same library without its Python module, with the backends beside it.
NO_PYTHON = $(BUILD)/obj/bench/no-python

.PHONY: bench-python
bench-python: library $(TOOLS_READY) $(NO_PYTHON)/libipm.so $(BUILD)/obj/bench/steps.so
	@cp $(BUILD)/lib/libipm-*.so $(NO_PYTHON)
	@$(PYTHON) bench/python_lines.py $(BUILD)/obj/bench/steps.so $(NO_PYTHON)/libipm.so $(BUILD)/lib/libipm.so

$(NO_PYTHON)/libipm.so: $(filter-out $(LIB_OBJ)/modules/python/%,$(FRONT_OBJECTS))
	@mkdir -p $(@D)
	@$(CC) $(LIB_LDFLAGS) -Wl,-soname,libipm.so,--version-script=libipm/loader/exports.map $^ -ldl -o $@

$(BUILD)/obj/bench/steps.so: bench/python/steps.c
	@mkdir -p $(@D)
	@$(CC) -D_GNU_SOURCE $(CFLAGS) -shared -fPIC $< -o $@
