# Values are written a word at a time. The vectorizer would read them back two words at a time,
# and such a load waits until both stores have reached the cache.
$(BUILD)/obj/lang/%.o: LANGUAGE += -fno-tree-vectorize

PACKAGES_test += time
PACKAGES_bench += golang-go

bench: $(BUILD)/bench/go-chain
$(BUILD)/bench/go-chain: tests/bench/lang/chain.go | $(SETUP)
	GOCACHE=$(abspath $(BUILD))/go-cache go build -o $@ $<

$(BUILD)/bin/tests/unit/scan: PROGRAM_LIBS += -lunistring
