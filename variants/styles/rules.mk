# For valgrind/memcheck.h, with which sanitizers.h tells Valgrind where the stacks are.
PACKAGES_all += valgrind

# docs/examples/styles/reverse.c once more, with a stack that grows. That takes gcc and gold,
# whatever CC is, and it cannot be had together with a sanitizer.
ifeq ($(SANITIZE)$(shell uname -m),x86_64)
programs: $(BUILD)/bin/docs/examples/styles/reverse-split
endif

$(BUILD)/bin/docs/examples/styles/reverse-split: docs/examples/styles/reverse.c \
		docs/examples/styles/lines.h $(BUILD)/libstrm.a
	@mkdir -p $(@D)
	gcc $(LANGUAGE) $(WARNINGS) -O2 -g -fsplit-stack -fuse-ld=gold -DSPLIT_STACK \
		$< $(BUILD)/libstrm.a $(LIB_LIBS) -o $@

# The peers of tests/bench/bench_styles.py. Boost is linked statically, as our own switch is.
PACKAGES_bench += libboost-context-dev golang-go
STYLE_PEERS := $(BUILD)/bin/tests/bench/styles
bench: $(STYLE_PEERS)/switches $(STYLE_PEERS)/rally
$(STYLE_PEERS)/switches: PROGRAM_LIBS += -l:libboost_context.a

$(STYLE_PEERS)/rally: tests/bench/styles/rally.go | $(SETUP)
	GOCACHE=$(abspath $(BUILD))/go-cache go build -o $@ $<

# This test program puts go blocks among stages written in C.
$(BUILD)/bin/tests/programs/mixed_styles: $(call objects_of,$(call sources_in,lang))
$(BUILD)/bin/tests/programs/mixed_styles: PROGRAM_LIBS += $(BUILD)/libstrm.a $(COMMAND_LIBS)
