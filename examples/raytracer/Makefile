CC = trax-cc
CFLAGS = -O2 -Wall -MMD -MP
SIZE = 256
SCENE = ../scenes/room
OBJECTS = main.o shade.o bvh.o

room.png: raytracer
	trax-sim $< --width $(SIZE) --height $(SIZE) -o $@ \
	  --model $(SCENE).obj --view-file $(SCENE).view --light-file $(SCENE).light

raytracer: $(OBJECTS)
	trax-ld $^ libfp.a -o $@

clean:
	rm -f *.o *.d raytracer room.png

.PHONY: clean
-include $(OBJECTS:.o=.d)
