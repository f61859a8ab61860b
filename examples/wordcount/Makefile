CC = trax-cc
CFLAGS = -O2 -g -Wall
TEXT = wordcount.c
MEMORY = --width 1 --height 1 --data $(TEXT)

wordcount: wordcount.c

# 256 little-endian words: how often each byte occurs.
counts.bin: wordcount $(TEXT)
	trax-sim $< $(MEMORY) --num-thread-procs 8 --dump-memory free:256:$@

# For the host, and for simtrax --load-mem-file --mem-file wordcount.mem --width 1 --height 1.
wordcount.mem: $(TEXT)
	trax-sim $(MEMORY) --write-mem-file --mem-file $@

host: wordcount.c wordcount.mem
	cc $< $$(trax-cc --print-host-flags) -o wordcount-host
	TRAX_MEMORY=wordcount.mem ./wordcount-host

clean:
	rm -f wordcount wordcount-host wordcount.mem counts.bin

.PHONY: host clean
