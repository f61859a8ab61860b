/* An input for the host's linker: a program that has no main starts at trax_main. The condition is for when
   this file comes before the objects. */
PROVIDE(main = DEFINED(main) ? main : __trax_host_main);
