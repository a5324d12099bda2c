# `make test` builds everything three ways, and pytest runs the CUnit suites and the end-to-end
# tests against those builds. TESTS='-k close' or TESTS=tests/e2e/test_copy.py runs fewer.

PACKAGES_test += $(PACKAGES_demo) libcunit1-dev python3-pytest python3-pytest-xdist mawk

# Each of these C files is a whole program: DIR/NAME.c becomes $(BUILD)/bin/DIR/NAME.
PROGRAM_SOURCES := $(wildcard tests/unit/*.c tests/programs/*.c tests/fidelity/*.c \
	docs/examples/*.c docs/examples/*/*.c)

.PHONY: test programs programs-asan programs-tsan
programs: all $(patsubst %.c,$(BUILD)/bin/%,$(PROGRAM_SOURCES))

programs-asan: | $(SETUP)
	$(MAKE) programs BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g'

programs-tsan: | $(SETUP)
	$(MAKE) programs BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g'

test: programs programs-asan programs-tsan
	STRM_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest -n auto $(TESTS)

$(BUILD)/bin/tests/unit/%: PROGRAM_LIBS += -lcunit

$(BUILD)/bin/%: $(BUILD)/obj/%.o $(BUILD)/libstrm.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZER) $(CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) $(LIB_LIBS) -o $@

.PRECIOUS: $(BUILD)/obj/%.o
