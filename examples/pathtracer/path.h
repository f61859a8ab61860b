#pragma once

#include "tracing.h"

/* Each thread calls this once, before it follows a path. */
void find_lamps(void);

/* One estimate of the light that comes back along a ray. */
vec3 follow_path(Ray ray, int bounces, Random *random);
