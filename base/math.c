// Trigonometry from Taylor series in double precision. The C library's differs from one platform to the next.
#include "base/math.h"

static const double HALF_PI = PRECISE_PI / 2;

rotation crm_rotation(float angle) {
    if (!(fabsf(angle) < 1e15F)) return NO_ROTATION; // so large that no digit of the angle is left
    int64_t quarters = (int64_t)((double)angle * (1 / HALF_PI) + copysign(0.5, (double)angle));
    double x = (double)angle - (double)quarters * HALF_PI;
    double x2 = x * x;
    double x4 = x2 * x2; // the terms go in pairs, so that fewer wait for each other
    float s = (float)(x + x * x2 * ((-1.0 / 6 + x2 * (1.0 / 120)) + x4 * (-1.0 / 5040 + x2 * (1.0 / 362880))));
    float c =
        (float)((1 - x2 * 0.5) + x4 * ((1.0 / 24 - x2 * (1.0 / 720)) + x4 * (1.0 / 40320 - x2 * (1.0 / 3628800))));
    // Bodies spin at random, so a table is quicker than a branch.
    const float cycle[] = {s, c, -s, -c, s};
    size_t quarter = (size_t)((uint64_t)quarters & 3);
    return (rotation){cycle[quarter + 1], cycle[quarter]};
}

float crm_wrap_angle(double angle) {
    if (fabs(angle) <= (double)PI) return (float)angle;
    return clamp_float((float)(angle - 4 * HALF_PI * floor(angle / (4 * HALF_PI) + 0.5)), -PI, PI);
}

// The arctangent of low / high, for 0 <= low <= high. Past tan(pi/8) it is measured from pi/4, to keep the series
// short.
static double octant_angle(double low, double high) {
    bool upper = low > 0.41421356237309503 * high;
    double t = upper ? (low - high) / (low + high) : low / high;
    double t2 = t * t;
    double tail = 1.0 / 9 - t2 * (1.0 / 11 - t2 * (1.0 / 13 - t2 * (1.0 / 15 - t2 * (1.0 / 17))));
    double series = t - t * t2 * (1.0 / 3 - t2 * (1.0 / 5 - t2 * (1.0 / 7 - t2 * tail)));
    return upper ? HALF_PI / 2 + series : series;
}

float crm_atan2(float y, float x) {
    double across = fabs((double)x);
    double up = fabs((double)y);
    if (across == 0 && up == 0) return 0;
    double angle = up <= across ? octant_angle(up, across) : HALF_PI - octant_angle(across, up);
    if (x < 0) angle = 2 * HALF_PI - angle;
    return (float)(y < 0 ? -angle : angle);
}
