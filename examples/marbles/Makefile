marbles.png: marbles
	trax-sim marbles --width 256 --height 160 -o $@
marbles: $(wildcard *.cc *.h)
	trax-c++ -O2 -flto -Wall $^ -o $@
clean: ; rm -f marbles marbles.png
