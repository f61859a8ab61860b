#include "check.h"

struct point { int x, y; };
struct shape { char name[4]; struct point corners[2]; union { int i; char c; }; };
struct action { int (*run)(void); const char *text; };
int main(void);

struct shape elided = {"abcd", 1, 2, 3, 4, 5};
struct shape designated = {.corners[0].y = 7, 8, .c = 9, .name = {"a"}};
struct shape overridden = {.corners = {{1, 2}, {3, 4}}, .corners[0] = {5}, .i = -1, .c = 1};
int ranges[] = {[1 ... 3] = 4, [2] = 0, [6] = 1};
struct { int count; short items[]; } flexible = {2, {10, 20}};
struct { struct { int count, items[]; } inner; } no_items = {{1, {}}};
struct { unsigned a : 3, : 2, b : 9; } packed_bits = {5, 300};
struct action copied[] = {(struct action){main, "x"}, main};
int from_literal[] = (int[]){1, 2, 3};
int *address = &elided.corners[1].y - 1, *literal = (int[]){4, 5};
int distance = (char *)&elided.i - (char *)&elided, in_string = &"abc"[2] - &"abc"[0];
const int limit = 3, table[2] = {limit, limit + 1};
int tentative[];

static void statics(void) {
    CHECK(elided.name[3] == 'd' && elided.corners[1].x == 3 && elided.i == 5);
    CHECK(designated.corners[1].x == 8 && designated.c == 9 && designated.name[0] == 'a');
    CHECK(overridden.corners[0].y == 0 && overridden.corners[1].y == 4 && overridden.i == 1);
    CHECK(sizeof ranges == 28 && ranges[1] == 4 && ranges[2] == 0 && ranges[3] == 4);
    CHECK(flexible.items[1] == 20 && no_items.inner.count == 1 && packed_bits.b == 300);
    CHECK(copied[0].run == main && *copied[0].text == 'x' && copied[1].run == main && !copied[1].text);
    CHECK(sizeof from_literal == 12 && from_literal[2] == 3 && *address == 3 && literal[1] == 5);
    CHECK(distance == 20 && in_string == 2 && table[1] == 4 && !tentative[0]);
}

static void automatics(int n) {
    struct point p = {n, n + 1};
    struct shape s = {"a", {p, [1].y = n}};
    int count = 0, once[4] = {[0 ... 3] = ++count}, many[10] = {1, 2, 3, 4, 5, 6, 7, 8};
    CHECK(s.name[3] == 0 && s.corners[0].y == n + 1 && !s.corners[1].x && s.corners[1].y == n && !s.i);
    CHECK(count == 1 && once[3] == 1 && many[n + 5] == 8 && many[n + 7] == 0);
    p = (struct point){p.y, p.x};
    CHECK(p.x == n + 1 && p.y == n);
    for (int i = 0; i < 2; i++) {
        int *fresh = (int[2]){i};
        CHECK(fresh[1]++ == 0);
    }
}

int main(void) {
    statics(), automatics(2);
}
