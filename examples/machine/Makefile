CC = trax-cc
CFLAGS = -O2 -flto -Wall
SIZE = 32
SCENE = ../scenes/room
SOURCES = tracer.c units.c

all: stock.png fma.png box.png

%.png: %
	trax-sim $< --cycles --width $(SIZE) --height $(SIZE) -o $@ \
	  --model $(SCENE).obj --view-file $(SCENE).view --light-file $(SCENE).light

stock: $(SOURCES) units.h
	$(CC) $(CFLAGS) $(SOURCES) -o $@

fma box: %: %.toml $(SOURCES) units.h
	$(CC) $(CFLAGS) -march=$< $(SOURCES) -o $@

sweep:
	trax-sweep designs.toml -o results

clean:
	rm -rf stock fma box *.png results

.PHONY: all sweep clean
