# `make inject` makes each allocation and each system call of some small runs fail in turn. It is
# too slow to be part of CI, which has a slice of it. INJECT=WORD runs the cases with that word.

PACKAGES_inject += $(PACKAGES_demo) libcunit1-dev python3 strace

.PHONY: inject
inject: programs | $(SETUP)
	STRM_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e $(PYTHON) tests/inject/inject.py $(INJECT)

# A sanitizer has a malloc() of its own.
ifeq ($(SANITIZE),)
programs: $(BUILD)/failing_malloc.so
endif

$(BUILD)/failing_malloc.so: tests/inject/failing_malloc.c | $(SETUP)
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -shared -fPIC $< -o $@
