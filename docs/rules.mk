# `make demo` traces two small runs and draws them. `make docs` redraws the manual's pictures, by
# running every script in docs/draw/; DRAW=docs/draw/NAME runs just that one.

PACKAGES_docs += $(PACKAGES_test) pngquant
DRAW ?= $(shell find docs/draw -maxdepth 1 -type f -perm -u+x | sort)
DOCS_ENV = STRM=$(abspath $(BUILD))/strm BIN=$(abspath $(BUILD))/bin

.PHONY: demo docs install-docs
demo: all $(BUILD)/bin/docs/examples/upper
	@$(DOCS_ENV) docs/demo $(BUILD)/demo

docs: programs
	@for script in $(DRAW); do echo $$script; $(DOCS_ENV) $$script || exit 1; done

install: install-docs
install-docs:
	install -D -m 644 -t "$(INSTALL_DIR)/share/doc/strm" README.md CHANGELOG.md
	find docs/*.md docs/examples docs/pictures -type f \
		-exec install -D -m 644 {} "$(INSTALL_DIR)/share/doc/strm/{}" \;
