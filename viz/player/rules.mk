# The player's page is built into the command, and has linters of its own.

PACKAGES_test += chromium chromium-driver python3-selenium
PACKAGES_docs += chromium
PACKAGES_lint += eslint node-typescript

$(BUILD)/obj/viz/player/page.o: $(wildcard viz/player/page/*)

.PHONY: lint-player
lint: lint-player

# NODE_PATH lets a Node.js from elsewhere find the modules of Debian's eslint.
lint-player: | $(SETUP)
	NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 viz/player/page
	tsc --project viz/player/page
