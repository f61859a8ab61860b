/* A wheel of hues, reduced to a palette by Floyd and Steinberg's error diffusion. */
#include <string.h>
#include <trax.h>

typedef struct { unsigned char r, g, b; } rgb;
static const rgb palette[] = {{0, 0, 0}, {255, 255, 255}, {200, 30, 30}, {30, 180, 60}, {40, 60, 220}, {240, 220, 40}, {30, 200, 210}};

static rgb from_hsv(int hue, int saturation, int value)
{
    int rest = hue % 60 * 255 / 60;
    unsigned char v = value, p = value * (255 - saturation) / 255;
    unsigned char q = value * (255 - saturation * rest / 255) / 255, t = value * (255 - saturation * (255 - rest) / 255) / 255;
    switch (hue / 60) {
    case 0: return (rgb){v, t, p};
    case 1: return (rgb){q, v, p};
    case 2: return (rgb){p, v, t};
    case 3: return (rgb){p, q, v};
    case 4: return (rgb){t, p, v};
    default: return (rgb){v, p, q};
    }
}

static const rgb *closest(const int c[3])
{
    const rgb *best = palette;
    int least = 1 << 30;
    for (size_t i = 0; i < sizeof palette / sizeof palette[0]; i++) {
        int dr = c[0] - palette[i].r, dg = c[1] - palette[i].g, db = c[2] - palette[i].b;
        int distance = 3 * dr * dr + 4 * dg * dg + 2 * db * db;
        if (distance < least) least = distance, best = &palette[i];
    }
    return best;
}

int main(void)
{
    static short errors[2][42][3];
    int w = GetXRes(), h = GetYRes(), out = GetFrameBuffer();
    if (atomicinc(0) != 0) return 0;
    for (int y = 0; y < h; y++) {
        short (*here)[3] = errors[y & 1] + 1, (*below)[3] = errors[~y & 1] + 1;
        memset(below - 1, 0, sizeof errors[0]);
        for (int x = 0; x < w; x++) {
            rgb in = from_hsv(360 * x / w, 255 * y / h, 230);
            int wanted[3] = {in.r + here[x][0] / 16, in.g + here[x][1] / 16, in.b + here[x][2] / 16};
            const rgb *chosen = closest(wanted);
            int got[3] = {chosen->r, chosen->g, chosen->b};
            for (int c = 0; c < 3; c++) {
                int error = wanted[c] - got[c];
                here[x + 1][c] += 7 * error;
                below[x - 1][c] += 3 * error;
                below[x][c] += 5 * error;
                below[x + 1][c] += error;
                storef(got[c] * (1.0f / 255), out++, 0);
            }
        }
    }
    return 0;
}
