# Builds the library and the command. Each folder with rules of its own has a rules.mk.
#
#   make                      build/strm, build/libstrm.a, build/strm.pc
#   make setup TARGET...      first install the Debian packages that those targets need
#   make demo, test, lint, bench, docs, dist, install PREFIX=DIR

VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
# Debian's own Python, which is the one that sees Debian's packages.
PYTHON ?= /usr/bin/python3

# A public header is named strm*.h and is included by that name. The others go by their path.
PUBLIC_HEADERS := $(wildcard $(addsuffix /strm*.h,trace queue core io variants/styles))
INCLUDES := -I. $(addprefix -iquote ,$(sort $(dir $(PUBLIC_HEADERS))))
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -DSTRM_VERSION='"$(VERSION)"' $(INCLUDES)
WARNINGS := -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes -Wshadow
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# What every program that uses the library is built with; strm.pc passes the same.
PROGRAM_CFLAGS := -pthread -fstack-clash-protection
LIB_LIBS := -pthread -ldw -lm
COMMAND_LIBS := -ljansson -lunistring
COMPILE = $(CC) $(LANGUAGE) $(if $(SANITIZE),-DSANITIZED) $(WARNINGS) $(PROGRAM_CFLAGS) $(SANITIZER) \
	$(CPPFLAGS) $(CFLAGS) -MMD -MP

sources_in = $(sort $(shell find $(wildcard $(1)) -name '*.c' -o -name '*.S'))
objects_of = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

LIB_SOURCES := $(call sources_in,trace queue core io variants/engines variants/styles)
COMMAND_SOURCES := $(call sources_in,cli viz lang variants/runner labs/tool)
LIB_OBJECTS = $(call objects_of,$(LIB_SOURCES))
COMMAND_OBJECTS = $(call objects_of,$(COMMAND_SOURCES))

# PACKAGES_x lists the Debian packages that `make setup x` installs.
PACKAGES_all := gcc libc6-dev binutils pkg-config libdw-dev libjansson-dev libunistring-dev \
	libxxhash-dev
PACKAGES_dist := git
PACKAGES_demo := graphviz gnuplot-nox fonts-dejavu-core

# Rules that need a package put `| $(SETUP)` after their prerequisites, so -j waits for it.
SETUP := $(filter setup,$(MAKECMDGOALS))

.PHONY: all setup install dist clean
.DELETE_ON_ERROR:
all: $(BUILD)/strm $(BUILD)/libstrm.a $(BUILD)/strm.pc

include $(sort $(wildcard */rules.mk */*/rules.mk))

# ---- Packages ----

SETUP_FOR := all $(or $(filter-out setup,$(MAKECMDGOALS)),demo test lint)
setup:
	@scripts/install-packages $(sort $(foreach goal,$(SETUP_FOR),$(PACKAGES_$(goal))))

# ---- The library and the command ----

$(BUILD)/obj/%.o: %.c | $(SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/obj/%.o: %.S | $(SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# One object, because a linker would drop the files that no program names: the recorder and the
# choice of engine. Only names that begin with strm_ stay visible, so programs can use any other.
$(BUILD)/libstrm.a: $(LIB_OBJECTS)
	$(LD) -r $(LIB_LDFLAGS) $^ -o $(BUILD)/strm.o
	objcopy --wildcard --keep-global-symbol='strm_*' $(BUILD)/strm.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/strm.o

$(BUILD)/strm: $(COMMAND_OBJECTS) $(BUILD)/libstrm.a
	$(CC) $(SANITIZER) $(CFLAGS) $(LDFLAGS) $^ $(COMMAND_LIBS) $(LIB_LIBS) -o $@

# $(call pkg_config,PREFIX,INCLUDE_DIR,LIB_DIR) prints a strm.pc.
pkg_config = printf '%s\n' 'prefix=$(1)' '' 'Name: strm' 'Version: $(VERSION)' \
	'Description: An event loop that shows its own work' \
	'Cflags: -I"$${prefix}$(2)" $(strip $(PROGRAM_CFLAGS) $(SANITIZER))' \
	'Libs: -L"$${prefix}$(3)" -lstrm $(strip $(LIB_LIBS) $(SANITIZER))'

$(BUILD)/strm.pc: $(PUBLIC_HEADERS) Makefile
	install -D -m 644 -t $(BUILD)/include $(PUBLIC_HEADERS)
	$(call pkg_config,$(abspath $(BUILD)),/include,) > $@

# ---- Installing. Other rules.mk files add their own prerequisites to `install`. ----

INSTALL_DIR = $(DESTDIR)$(PREFIX)

install: all
	install -D -m 755 -t "$(INSTALL_DIR)/bin" $(BUILD)/strm
	install -D -m 644 -t "$(INSTALL_DIR)/lib" $(BUILD)/libstrm.a
	install -D -m 644 -t "$(INSTALL_DIR)/include/strm" $(PUBLIC_HEADERS)
	install -d "$(INSTALL_DIR)/lib/pkgconfig"
	$(call pkg_config,$(if $(filter /%,$(firstword $(PREFIX))),,$(CURDIR)/)$(PREFIX),/include/strm,/lib) \
		> "$(INSTALL_DIR)/lib/pkgconfig/strm.pc"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=strm-$(VERSION)/ -o $(BUILD)/strm-$(VERSION).tar.gz HEAD

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj $(BUILD)/bin -name '*.d' 2>/dev/null)
