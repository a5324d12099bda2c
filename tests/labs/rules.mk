# `make steady` checks every lab STEADY_ROUNDS times on a loaded machine. It is too slow for CI.
# STEADY_LABS=02-lock runs only that lab.

STEADY_ROUNDS ?= 50
PACKAGES_steady += python3

.PHONY: steady
steady: all | $(SETUP)
	STRM_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e $(PYTHON) tests/labs/steady.py \
		$(STEADY_ROUNDS) $(STEADY_LABS)
