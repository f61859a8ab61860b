// Marbles on a table, with C++'s standard library. Each thread scatters the same marbles, and builds its own tree.
#include <random>
#include <vector>

#include "tree.h"

namespace {

const Vector EYE = {0, 3.6f, 7.5f}, RIGHT = {1, 0, 0}, GAZE = unit({0, -0.48f, -1}), UP = {0, -GAZE[2], GAZE[1]};
const Vector TO_SUN = unit({-0.6f, 1, 0.5f});
const Colour SKY = {0.6f, 0.75f, 1}, TABLE = {0.7f, 0.62f, 0.5f};

// One in each square of a grid, so that none overlap.
std::vector<Marble> scatter(int columns, int rows)
{
    std::mt19937 engine;
    auto between = [&](float low, float high) { return std::uniform_real_distribution<float>(low, high)(engine); };
    std::vector<Marble> marbles;
    marbles.reserve(columns * rows);  // growing by doubling would need the old and the new array at once
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column) {
            const float radius = between(0.18f, 0.45f), play = 0.5f - radius;
            const float x = column - 0.5f * (columns - 1) + between(-play, play);
            const float z = row - 0.5f * (rows - 1) + between(-play, play);
            const Colour tint = {between(0, 1), between(0, 1), between(0, 1)};
            marbles.push_back({{x, radius, z}, radius, {tint[0] * tint[0], tint[1] * tint[1], tint[2] * tint[2]}});
        }
    return marbles;
}

Colour trace(const Tree &tree, Ray ray)
{
    const float far = 100, gloss = 0.2f;
    Colour sum = {};
    float weight = 1;
    for (int bounce = 0; bounce < 3; ++bounce) {
        const bool descends = ray.direction[1] < 0;
        float distance = descends ? -ray.origin[1] / ray.direction[1] : far;
        const Marble *marble = tree.nearest(ray, distance);
        if (!marble && !descends)
            return sum + SKY * weight;

        const Vector point = ray.at(distance), normal = marble ? unit(point - marble->centre) : Vector{0, 1, 0};
        float to_blocker = far;
        const float sun = tree.nearest({point, TO_SUN}, to_blocker) ? 0 : max(0, dot(normal, TO_SUN));
        sum = sum + (marble ? marble->colour : TABLE) * (weight * (1 - gloss) * (0.15f + sun));
        weight *= gloss;
        ray = {point, ray.direction - normal * (2 * dot(ray.direction, normal))};
    }
    return sum;
}

}

void trax_main()
{
    const Tree tree(scatter(8, 6));
    const int width = GetXRes(), height = GetYRes(), samples = 4;
    const float pitch = 0.6f / height;

    for (int pixel = atomicinc(0); pixel < width * height; pixel = atomicinc(0)) {
        std::minstd_rand engine(pixel * 2654435761u);  // so the picture does not depend on which thread draws what
        std::uniform_real_distribution<float> jitter(0, 1);
        Colour sum = {};
        for (int sample = 0; sample < samples; ++sample) {
            const float x = pixel % width + jitter(engine) - 0.5f * width;
            const float y = pixel / width + jitter(engine) - 0.5f * height;
            sum = sum + trace(tree, {EYE, unit(GAZE + RIGHT * (x * pitch) + UP * (y * pitch))});
        }
        for (int channel = 0; channel < 3; ++channel)
            storef(sqrt(min(sum[channel] / samples, 1)), GetFrameBuffer() + 3 * pixel, channel);
    }
}
