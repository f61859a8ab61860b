#include "tree.h"

#include <algorithm>
#include <utility>

Tree::Tree(std::vector<Marble> all) : marbles(std::move(all))
{
    nodes.reserve(marbles.size());
    add_node(0, marbles.size());
}

void Tree::add_node(int first, int count)
{
    const auto begin = marbles.begin() + first, end = begin + count;
    Vector low = begin->centre, high = low;
    for (auto marble = begin; marble != end; ++marble)
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = min(low[axis], marble->centre[axis] - marble->radius);
            high[axis] = max(high[axis], marble->centre[axis] + marble->radius);
        }

    const int index = nodes.size();
    const bool is_leaf = count <= 3;
    nodes.push_back({low, high, short(first), short(is_leaf ? count : 0), 0});
    if (!is_leaf) {
        const Vector size = high - low;
        const int axis = std::max_element(size.begin(), size.end()) - size.begin();
        std::sort(begin, end, [axis](const Marble &a, const Marble &b) { return a.centre[axis] < b.centre[axis]; });
        add_node(first, count / 2);
        add_node(first + count / 2, count - count / 2);
    }
    nodes[index].after = nodes.size();
}

const Marble *Tree::nearest(const Ray &ray, float &distance) const
{
    const Vector inverse = {1 / ray.direction[0], 1 / ray.direction[1], 1 / ray.direction[2]};
    const Marble *found = nullptr;
    for (auto node = nodes.begin(); node != nodes.end();) {
        float enter = 0, leave = distance;
        for (int axis = 0; axis < 3; ++axis) {
            const float a = (node->low[axis] - ray.origin[axis]) * inverse[axis];
            const float b = (node->high[axis] - ray.origin[axis]) * inverse[axis];
            enter = max(enter, min(a, b));
            leave = min(leave, max(a, b));
        }
        if (enter > leave) {
            node = nodes.begin() + node->after;
            continue;
        }
        for (int i = 0; i < node->count; ++i) {
            const Marble &marble = marbles[node->first + i];
            const Vector to_centre = marble.centre - ray.origin;
            const float along = dot(to_centre, ray.direction);
            const float square = along * along - dot(to_centre, to_centre) + marble.radius * marble.radius;
            if (square <= 0)
                continue;
            const float reach = along - sqrt(square);
            if (reach > 1e-3f && reach < distance) {
                distance = reach;
                found = &marble;
            }
        }
        ++node;
    }
    return found;
}
