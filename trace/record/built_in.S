/* The source files that hold the library's own callbacks: for each a path and a text, both ending
 * with a NUL. An empty path ends the list. trace/rules.mk names the files. */
	.section .rodata
	.globl built_in_sources
built_in_sources:
	.irp path, BUILT_IN_SOURCES
	.asciz "/\path"
	.incbin "\path"
	.byte 0
	.endr
	.byte 0

	.section .note.GNU-stack, "", %progbits
