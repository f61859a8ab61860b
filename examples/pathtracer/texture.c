#include <assert.h>
#include <math.h>

#include "tracing.h"

/* The texel that a coordinate falls in, with the texture repeating. */
static int wrap(float coordinate, int size)
{
    int texel = (int)((coordinate - floorf(coordinate)) * size);
    return texel < size ? texel : size - 1;
}

static vec3 look_up(__global const Texture *texture, vec3 at)
{
    int x = wrap(at.x, texture->width), y = wrap(at.y, texture->height);
    assert(x >= 0 && x < texture->width);

    /* A texel is a grey level, or ends with red, green and blue. */
    __global const int *end = texture->levels + (y * texture->width + x + 1) * texture->channels;
    int step = texture->channels > 1;
    vec3 colour = scale((vec3){ end[-1 - 2 * step], end[-1 - step], end[-1] }, 1.0f / 255);
    return mul(colour, colour);
}

vec3 albedo(const Hit *hit)
{
    __global const Material *material = TRAX_GLOBAL(const Material, GetMaterials()) + hit->triangle->material;
    if (material->diffuse_map.texture < 0)
        return material->diffuse;

    __global const vec3 *corners = TRAX_GLOBAL(const vec3, loadi(TRAX_START_TEX_COORDS)) + 3 * hit->triangle->index;
    vec3 at = along(along(scale(corners[0], 1.0f - hit->u - hit->v), corners[1], hit->u), corners[2], hit->v);
    return look_up(TRAX_GLOBAL(const Texture, material->diffuse_map.texture), at);
}
