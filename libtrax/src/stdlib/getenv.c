/* The machine's environment is empty. */
char *getenv(const char *name) { return 0; }
