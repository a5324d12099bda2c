# The library's calls of these functions go through counts.c, which lists them.
COUNTED := $(shell sed -n 's/^COUNTED.\([a-z0-9_]*\),.*/\1/p' variants/engines/counts.c)
LIB_LDFLAGS += $(addprefix --wrap=,$(COUNTED))
