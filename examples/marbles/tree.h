#pragma once
#include <vector>

#include "geometry.h"

// A bounding volume hierarchy, in the thread's own local store.
class Tree {
public:
    explicit Tree(std::vector<Marble> all);

    // The first marble that the ray meets within `distance`, which then becomes the distance to it; or null.
    const Marble *nearest(const Ray &ray, float &distance) const;

private:
    // Nodes lie in depth-first order, so a ray that misses one goes on at `after`, and needs no stack.
    struct Node {
        Vector low, high;
        short first, count, after;  // only a leaf has a count
    };

    void add_node(int first, int count);

    std::vector<Marble> marbles;
    std::vector<Node> nodes;
};
