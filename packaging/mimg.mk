# What the mimg program needs besides cli/mimg/*.c and libmimg.

$(BUILD)/mimg: $(call objects,cli/mimg/*/*.c report/text.c report/escape.c)
