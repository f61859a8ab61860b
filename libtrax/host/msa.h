#include "../include/msa.h"
