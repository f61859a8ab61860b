#include "../include/trax.hpp"
