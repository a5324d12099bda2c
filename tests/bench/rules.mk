# `make bench` runs every tests/bench/bench_*.py; BENCH='core trace' runs only those.

PACKAGES_bench += $(PACKAGES_test) valgrind
BENCH ?= $(patsubst tests/bench/bench_%.py,%,$(sort $(wildcard tests/bench/bench_*.py)))

.PHONY: bench
bench: programs $(addprefix $(BUILD)/bin/tests/bench/,core/floor scale/streams)
	@for name in $(BENCH); do \
		STRM_BUILD=$(abspath $(BUILD)) $(PYTHON) tests/bench/bench_$$name.py || exit 1; \
	done
