shapes.png: shapes
	trax-sim shapes --width 256 --height 192 -o $@
shapes: $(wildcard *.cc *.h)
	trax-c++ -O2 -flto -Wall $^ -o $@
clean: ; rm -f shapes shapes.png
