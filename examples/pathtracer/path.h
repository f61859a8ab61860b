#pragma once

#include "tracing.h"

/* One estimate of the light that comes back along a ray. */
vec3 follow_path(Ray ray, int bounces, Random *random);
