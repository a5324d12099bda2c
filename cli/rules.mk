# The command writes its own man page and completion, from the tables that also parse its options.

$(BUILD)/strm.1: $(BUILD)/strm
	$< man-page > $@

$(BUILD)/strm.bash: $(BUILD)/strm
	$< bash-completion > $@

.PHONY: install-manual
install: install-manual
install-manual: $(BUILD)/strm.1 $(BUILD)/strm.bash
	install -D -m 644 $(BUILD)/strm.1 "$(INSTALL_DIR)/share/man/man1/strm.1"
	install -D -m 644 $(BUILD)/strm.bash "$(INSTALL_DIR)/share/bash-completion/completions/strm"

PACKAGES_test += groff-base
