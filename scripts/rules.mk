# `make lint`. Each C file that passes leaves a stamp, so a second run checks only what changed.

PACKAGES_lint += clang-format clang-tidy shellcheck flake8 libcunit1-dev

files_named = $(sort $(shell find . \( -name .git -o -name build -o -name node_modules \) -prune \
	-o -type f \( $(1) \) -printf '%P\n'))

# The recorded cases stay exactly as they were run in 2015's runtime.
C_FILES = $(filter-out tests/fidelity/%,$(call files_named,-name '*.[ch]'))
SCRIPTS = $(shell grep -lE '^.!/(usr/)?bin/(env )?(ba)?sh' $(call files_named,-perm -u+x))

.PHONY: lint lint-format lint-scripts lint-c
lint: lint-format lint-scripts lint-c

lint-format: | $(SETUP)
	@clang-format --dry-run -Werror $(C_FILES)

lint-scripts: | $(SETUP)
	shellcheck $(SCRIPTS)
	flake8 tests

lint-c: $(patsubst %.c,$(BUILD)/obj/lint/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/obj/lint/%.ok: %.c .clang-tidy | $(SETUP)
	@mkdir -p $(@D)
	@echo lint $<
	@$(COMPILE) $(if $(filter tests/%,$<),-w,-Werror) -fsyntax-only -MF $(@:.ok=.d) -MT $@ $<
	@clang-tidy --quiet $< -- $(LANGUAGE) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@
