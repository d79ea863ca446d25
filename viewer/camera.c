#include "viewer/camera.h"

// Past these, a float no longer tells neighbouring pixels apart, or the scene is a speck.
#define LEAST_ZOOM 0.01F
#define MOST_ZOOM 2000.0F

void camera_reset(camera *lens) {
    lens->pan = xy(0, 0);
    lens->zoom = 1;
}

void camera_fit(camera *lens, carom_aabb wanted, carom_aabb area) {
    vec2 room = box_size(area), size = box_size(wanted);
    float fit = size.x > 0 && size.y > 0 ? least(most(room.x, 1) / size.x, most(room.y, 1) / size.y) : 1;
    lens->seen = (projection){plus(box_center(wanted), lens->pan), box_center(area), fit * lens->zoom};
}

static vec2 world_vector(const camera *lens, vec2 on_screen) {
    return times(xy(on_screen.x, -on_screen.y), 1 / lens->seen.zoom);
}

vec2 camera_to_world(const camera *lens, vec2 on_screen) {
    return plus(lens->seen.center, world_vector(lens, minus(on_screen, lens->seen.anchor)));
}

void camera_drag(camera *lens, vec2 by) {
    lens->pan = minus(lens->pan, world_vector(lens, by));
    lens->seen.center = minus(lens->seen.center, world_vector(lens, by));
}

void camera_zoom(camera *lens, vec2 on_screen, float factor) {
    factor = clamp(lens->zoom * factor, LEAST_ZOOM, MOST_ZOOM) / lens->zoom;
    lens->zoom *= factor;
    lens->seen.zoom *= factor;
    camera_drag(lens, times(minus(on_screen, lens->seen.anchor), 1 - factor));
}
