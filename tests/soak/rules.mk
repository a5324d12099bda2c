# `make soak` keeps a chat server under load for SOAK_SECONDS. It is too slow to be part of CI.

SOAK_SECONDS ?= 60
PACKAGES_soak += python3

.PHONY: soak
soak: all | $(SETUP)
	STRM_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e $(PYTHON) tests/soak/soak.py $(SOAK_SECONDS)
