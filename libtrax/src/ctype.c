/* The bodies are in the header, where programs can inline them. */
#include "library.h"

#define __TRAX_CTYPE PUBLIC
#include "../include/ctype.h"

/* A link finds this member by these names. */
int isalnum(int), isalpha(int), isascii(int), isblank(int), iscntrl(int), isdigit(int), isgraph(int);
int islower(int), isprint(int), ispunct(int), isspace(int), isupper(int), isxdigit(int);
int toascii(int), tolower(int), toupper(int);
