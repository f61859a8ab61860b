/* An input for the host's linker: a program that has no main starts at trax_main. */
PROVIDE(main = __trax_host_main);
