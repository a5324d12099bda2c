/* Builds the files of page/ into the command, as the two strings that surround a film. */

	.macro script name
	.incbin "viz/player/page/\name\().js"
	.endm

	.section .rodata
	.globl player_opening, player_closing

player_opening:
	.incbin "viz/player/page/head.html"
	.ascii "<style>\n"
	.incbin "viz/player/page/frame.css"
	.incbin "viz/player/page/panels.css"
	.ascii "</style>\n"
	.incbin "viz/player/page/body.html"
	.asciz "<script type=\"application/json\" id=\"film\">"

player_closing:
	.ascii "</script>\n<script>\n'use strict';\n"
	.irp name, dom, film, address, story, layout, pipeline, queue, panels, chart, predict, main
	script \name
	.endr
	.asciz "</script>\n"

	.section .note.GNU-stack, "", %progbits
