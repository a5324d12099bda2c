# The runner is part of the command, not of the library, so its unit test names its objects.

$(BUILD)/bin/tests/unit/child: $(call objects_of,variants/runner/child.c variants/runner/keeper.c)
$(BUILD)/bin/tests/unit/child: PROGRAM_LIBS += $(BUILD)/libstrm.a

# The tests check the counts of `strm compare` against it.
PACKAGES_test += strace
