/* The records in main memory, and what libtracing.a does with them. */
#pragma once

#include <stdbool.h>

#include "vec3.h"

typedef struct { vec3 eye, corner, across, up; } Camera;
typedef struct { vec3 low, high; int count, child; } Node;
typedef struct { vec3 points[3]; int index, material; } Triangle;
typedef struct { int texture; float placement[4]; } Map;
typedef struct { int illumination; vec3 ambient, diffuse, specular; Map ambient_map, diffuse_map, specular_map; } Material;
typedef struct { int height, width, channels, levels[]; } Texture;

typedef struct { vec3 origin, direction; } Ray;

typedef struct {
    __global const Triangle *triangle;
    float distance;
    float u, v; /* the weights of the triangle's second and third points */
} Hit;

/* Finds the nearest triangle that is closer than hit->distance. */
bool find_hit(Ray ray, Hit *hit);

/* The share of light that the surface reflects there. */
vec3 albedo(const Hit *hit);

/* Each pixel has its own sequence, so the picture is the same on any number of threads. */
typedef struct { unsigned state; } Random;
Random seed_random(int pixel);
float uniform(Random *random);
vec3 cosine_direction(Random *random, vec3 normal);
