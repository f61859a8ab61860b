/* Walls of a grid by ray casting, a column at a time, with a texture. */
#include <math.h>
#include <trax.h>

static const char *const map[] = {"##########", "#........#", "#..#..##.#", "#........#", "#.#....#.#", "#.#..#...#", "#........#", "##########"};
static unsigned texture[16 * 16];

static void put(int address, unsigned rgb)
{
    storef((rgb >> 16 & 255) / 255.0f, address, 0);
    storef((rgb >> 8 & 255) / 255.0f, address, 1);
    storef((rgb & 255) / 255.0f, address, 2);
}

int main(void)
{
    int w = GetXRes(), h = GetYRes(), fb = GetFrameBuffer();
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            texture[16 * y + x] = x % 8 && y % 4 ? 0xc04020 + (x ^ y) * 0x0202 : 0x808080;
    for (int x = atomicinc(0); x < w; x = atomicinc(0)) {
        float px = 1.5f, py = 3.4f, dx = 1.0f, dy = 1.3f * (x + 0.4f) / w - 0.65f;
        int mx = (int)px, my = (int)py, side, step_y = dy < 0 ? -1 : 1;
        float delta_x = fabsf(1 / dx), delta_y = fabsf(1 / dy);
        float next_x = (mx + 1 - px) * delta_x, next_y = (dy < 0 ? py - my : my + 1 - py) * delta_y;
        do {
            if (next_x < next_y) next_x += delta_x, mx++, side = 0;
            else next_y += delta_y, my += step_y, side = 1;
        } while (map[my][mx] != '#');
        float distance = side ? next_y - delta_y : next_x - delta_x;
        float along = side ? px + distance * dx : py + distance * dy;
        int tall = (int)(2 * h / distance), top = (h - tall) / 2, u = (int)(along * 16) & 15;
        for (int y = 0; y < h; y++) {
            unsigned color;
            if (y >= top && y < top + tall) {
                color = texture[16 * ((y - top) * 16 / tall) + u];
                if (side) color = color >> 1 & 0x7f7f7f;
            } else {
                float reach = h / fabsf(2.0f * y - h + 0.5f);
                color = texture[16 * ((int)((py + reach * dy) * 16) & 15) + ((int)((px + reach * dx) * 16) & 15)] >> 2 & 0x3f3f3f;
            }
            put(fb + 3 * (y * w + x), color);
        }
    }
    return 0;
}
