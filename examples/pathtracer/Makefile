CC = trax-cc
AR = trax-ar
CFLAGS = -O2 -g -Wall -MMD -MP
LIBRARY = bvh.o random.o texture.o
SCENE = --model scene/yard.obj --view-file scene/yard.view --light-file scene/yard.light
QUALITY = --native --width 512 --height 512 --num-samples 64 --ray-depth 3

pathtracer: main.o path.o libtracing.a
	$(CC) $(LDFLAGS) $^ $(LDLIBS) -o $@

libtracing.a: $(LIBRARY)
	$(AR) rcs $@ $^

yard.png: pathtracer $(wildcard scene/*)
	trax-sim $< $(SCENE) $(QUALITY) -o $@

clean:
	rm -f *.o *.d *.a pathtracer yard.png

.PHONY: clean
-include $(wildcard *.d)
