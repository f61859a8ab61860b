// A ray tracer in C++. Every thread runs trax_main, and takes pixels until none is left.
#include <trax.hpp>

#include "scene.h"

namespace {

const Vector EYE = {0, 2.4f, 6}, RIGHT = {1, 0, 0}, GAZE = unit({0, -0.28f, -1}), UP = {0, -GAZE.z, GAZE.y};

// The mean of a function over a grid of places in one pixel.
template <int Side, class Function> Colour average(int x, int y, Function colour_at)
{
    Colour sum = {};
    for (int row = 0; row < Side; ++row)
        for (int column = 0; column < Side; ++column)
            sum = sum + colour_at(x + (column + 0.5f) / Side, y + (row + 0.5f) / Side);
    return sum * (1.0f / (Side * Side));
}

float displayed(float light) { return sqrt(min(light, 1)); }

}

void trax_main()
{
    const int width = GetXRes(), height = GetYRes();
    const float pitch = 0.65f / height;
    auto look = [&](float x, float y) {
        Vector direction = GAZE + RIGHT * ((x - 0.5f * width) * pitch) + UP * ((y - 0.5f * height) * pitch);
        return trace({EYE, unit(direction)});
    };

    for (int pixel = atomicinc(0); pixel < width * height; pixel = atomicinc(0)) {
        Colour colour = average<2>(pixel % width, pixel / width, look);
        int address = GetFrameBuffer() + 3 * pixel;
        storef(displayed(colour.x), address, 0);
        storef(displayed(colour.y), address, 1);
        storef(displayed(colour.z), address, 2);
    }
}
