# The course, as `strm lab` finds it: the library's sources and objects, the labs with their checks
# already compiled, and the list of objects that a student's file is linked with.

COURSE := $(BUILD)/course
COURSE_OBJECTS = $(LIB_OBJECTS) $(call objects_of,$(wildcard labs/harness/*.c))
COURSE_CHECKS = $(call objects_of,$(wildcard labs/course/*/check.c))
COURSE_SOURCES = $(wildcard $(addsuffix /*.[ch],queue core io variants/engines variants/styles) \
	trace/hook.h trace/strm_trace.h labs/course/*.md labs/course/*/*)

# Students' files are compiled by the compiler that built the objects.
$(BUILD)/obj/labs/tool/attempt_build.o: labs/rules.mk variants/engines/counts.c
$(BUILD)/obj/labs/tool/attempt_build.o: override CPPFLAGS += -DSTRM_LAB_CC='"$(lastword $(CC))"' \
	-DSTRM_LAB_LDFLAGS='"$(LIB_LIBS) $(foreach flag,$(LIB_LDFLAGS),-Xlinker $(flag))"'

all: $(if $(SANITIZE),,$(COURSE)/runtime)

.SECONDEXPANSION:
$(COURSE)/runtime: labs/rules.mk $$(COURSE_OBJECTS) $$(COURSE_CHECKS) $$(COURSE_SOURCES)
	rm -rf $(COURSE)
	mkdir -p $(COURSE)/source $(COURSE)/objects
	@cp --parents $(COURSE_SOURCES) $(COURSE)/source
	@tar -C $(BUILD)/obj -c $(patsubst $(BUILD)/obj/%,%,$(COURSE_OBJECTS) $(COURSE_CHECKS)) | \
		tar -C $(COURSE)/objects -x
	@printf '%s\n' $(patsubst $(BUILD)/obj/%.o,%,$(COURSE_OBJECTS)) > $@

.PHONY: install-course
install: install-course
install-course: $(COURSE)/runtime
	rm -rf "$(INSTALL_DIR)/share/strm/course"
	install -d "$(INSTALL_DIR)/share/strm"
	cp -R $(COURSE) "$(INSTALL_DIR)/share/strm/course"
	install -D -m 755 -t "$(INSTALL_DIR)/share/strm/gradescope" labs/gradescope/*
	chmod -R a+rX "$(INSTALL_DIR)/share/strm"

# What Gradescope takes, of the last commit. LABS=0,1,2 chooses the labs of the assignment.
PACKAGES_autograder += $(PACKAGES_dist)

.PHONY: autograder
autograder: dist
	echo '$(LABS)' > $(BUILD)/labs
	git archive -o $(BUILD)/autograder.zip --add-file=$(BUILD)/strm-$(VERSION).tar.gz \
		$(if $(LABS),--add-file=$(BUILD)/labs) HEAD:labs/gradescope
