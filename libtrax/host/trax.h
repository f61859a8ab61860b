/* This folder goes on a host build's include path, so that the standard headers stay the host's own. */
#include "../include/trax.h"
