# Programs only write traces, so the replay goes into the command and not into the library.
COMMAND_SOURCES += $(filter trace/replay/%,$(LIB_SOURCES))
LIB_SOURCES := $(filter-out trace/replay/%,$(LIB_SOURCES))
