# For valgrind/valgrind.h, with which stack.c tells Valgrind where the stacks are.
PACKAGES_all += valgrind
