# Programs only write traces, so the replay goes into the command and not into the library.
COMMAND_SOURCES += $(filter trace/replay/%,$(LIB_SOURCES))
LIB_SOURCES := $(filter-out trace/replay/%,$(LIB_SOURCES))

# An installed library has no source tree, so it carries the files that hold its callbacks,
# and those of the notation's stages.
BUILT_IN_SOURCES := $(wildcard core/close.c io/*.c variants/styles/*.c lang/stages/stage.c)
$(BUILD)/obj/trace/record/built_in.o: $(BUILT_IN_SOURCES)
$(BUILD)/obj/trace/record/built_in.o: LANGUAGE += -DBUILT_IN_SOURCES='$(BUILT_IN_SOURCES)'

# What bench_trace.py needs: a program with an LTTng tracepoint, and a build with no hooks at all.

PACKAGES_bench += liblttng-ust-dev lttng-tools
PACKAGES_lint += liblttng-ust-dev

$(BUILD)/bin/tests/bench/tracepoint/events: PROGRAM_LIBS += -llttng-ust -ldl

.PHONY: trace-bench-programs
bench: trace-bench-programs
trace-bench-programs: all $(BUILD)/bin/docs/examples/upper $(BUILD)/bin/tests/bench/tracepoint/events
	$(MAKE) BUILD=$(BUILD)/no-hooks CPPFLAGS=-DSTRM_NO_HOOKS $(BUILD)/no-hooks/bin/docs/examples/upper
