#include <trax.h>

#include "check.h"

struct node { float bound; char kind; signed char sign; short count; int flags : 4; char tag[4]; };

int main(void) {
    int base = GetFrameBuffer();
    __global struct node *nodes = (__global struct node *)base;
    struct node given = {1.5f, 7, -2, -300, -3, "abc"}, back;
    volatile int one = 1;
    nodes[one] = given;
    nodes[one].bound *= 2;
    back = nodes[1];
    CHECK((int)(nodes + 1) == base + 4 && &nodes[2] - nodes == 2 && loadf(base, 4) == 3);
    CHECK(nodes[1].kind == 7 && nodes[1].sign == -2 && nodes[1].count == -300 && nodes[1].flags == -3);
    struct triple { char bytes[3]; } triple = ((__global struct triple *)&nodes[1].kind)[one];
    CHECK(triple.bytes[0] == (char)(-300 >> 8) && triple.bytes[2] == 'a');
    CHECK(nodes[1].tag[one] == 'b' && nodes[1].tag[one + 2] == 0 && back.bound == 3 && back.tag[2] == 'c');
}
