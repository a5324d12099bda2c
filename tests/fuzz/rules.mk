# `make fuzz` runs libFuzzer on the notation and on traces, for FUZZ_SECONDS each, under ASan with
# UBSan. It is too slow to be part of CI. `make fuzz-notation` and `make fuzz-traces` run one.
#
# The corpus in $(BUILD)/fuzz/corpus grows from run to run. An input that fails is saved in
# $(BUILD)/fuzz, and `$(BUILD)/fuzz/fuzz-NAME FILE` runs it again.

FUZZ_SECONDS ?= 600
FUZZERS := fuzz-notation fuzz-traces
FUZZ_DIR := $(BUILD)/fuzz
$(foreach goal,fuzz $(FUZZERS),$(eval PACKAGES_$(goal) += clang libclang-rt-dev python3))

.PHONY: fuzz fuzzers fuzz-seeds $(FUZZERS)
fuzz: $(FUZZERS)

fuzzers: | $(SETUP)
	$(MAKE) $(addprefix $(FUZZ_DIR)/,$(FUZZERS)) BUILD=$(FUZZ_DIR) CC=clang CFLAGS='-O1 -g' \
		SANITIZE=fuzzer-no-link,address,undefined

fuzz-seeds: all $(patsubst %.c,$(BUILD)/bin/%,$(wildcard tests/programs/*.c docs/examples/*/*.c))
	STRM_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e $(PYTHON) tests/fuzz/seeds.py $(FUZZ_DIR)/seeds

$(FUZZERS): fuzz-%: fuzzers fuzz-seeds
	@mkdir -p $(FUZZ_DIR)/corpus/$*
	$(FUZZ_DIR)/$@ -max_total_time=$(FUZZ_SECONDS) -timeout=10 -malloc_limit_mb=256 -max_len=16384 \
		-verbosity=0 -print_funcs=0 -print_final_stats=1 -dict=$(FUZZ_DIR)/seeds/$*.dict \
		-artifact_prefix=$(FUZZ_DIR)/$*- $(FUZZ_DIR)/corpus/$* $(FUZZ_DIR)/seeds/$*

# A fuzzer is the command, with libFuzzer's main() in place of its own. Its objects are listed at
# the second expansion, when every rules.mk has added to them.
.SECONDEXPANSION:
$(BUILD)/fuzz-traces: $(BUILD)/obj/tests/fuzz/mutate_trace.o
$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/drive.o \
		$$(filter-out $(BUILD)/obj/cli/main.o,$$(COMMAND_OBJECTS)) $(BUILD)/libstrm.a
	$(CC) -fsanitize=fuzzer $(SANITIZER) $(CFLAGS) -Wl,--wrap=tool_run $(filter %.o,$^) \
		$(BUILD)/libstrm.a $(COMMAND_LIBS) $(LIB_LIBS) -o $@
