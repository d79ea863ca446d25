// The state of the body that was clicked.
#include "viewer/panels/widgets.h"

#define INSPECTOR_WIDTH 256.0F

enum { INSPECTOR_ROWS = 13, MOST_CONTACTS = 32 };

static const char *list_of(const carom_world *world, carom_body body) {
    if (!carom_body_enabled(world, body)) return "DISABLED";
    switch (carom_body_type_of(world, body)) {
    case CAROM_STATIC: return "STATIC";
    case CAROM_KINEMATIC: return "KINEMATIC";
    default: return carom_body_asleep(world, body) ? "ASLEEP" : "DYNAMIC";
    }
}

static void list_contacts(table *rows, const carom_world *world, carom_body body) {
    carom_contact contacts[MOST_CONTACTS];
    int32_t count = carom_body_contacts(world, body, contacts, MOST_CONTACTS);
    float force = 0;
    for (int32_t i = 0; i < count && i < MOST_CONTACTS; i++) force += contacts[i].normal_force;
    table_row(rows, 0, "contacts", "%d", count);
    table_row(rows, 0, "pressed with", "%.4g%s", force, count > MOST_CONTACTS ? " or more" : "");
}

void draw_inspector(const easel *screen, vec2 corner) {
    const carom_world *world = screen->app->playing.world;
    carom_body body = screen->app->selected;
    carom_pose pose = carom_body_pose(world, body);
    vec2 velocity = carom_body_velocity(world, body);
    table rows = open_table(screen, box_at(corner, INSPECTOR_WIDTH, INSPECTOR_ROWS * LINE_HEIGHT + 20));
    table_heading(&rows, "BODY", list_of(world, body));
    table_row(&rows, 0, "position", "%.3f, %.3f", pose.position.x, pose.position.y);
    table_row(&rows, 0, "angle", "%.3f", pose.angle);
    table_row(&rows, 0, "velocity", "%.3f, %.3f", velocity.x, velocity.y);
    table_row(&rows, 0, "spin", "%.3f", carom_body_angular_velocity(world, body));
    table_row(&rows, 0, "mass", "%.4g", carom_body_mass(world, body));
    table_row(&rows, 0, "inertia", "%.4g", carom_body_inertia(world, body));
    table_row(&rows, 0, "energy", "%.4g", carom_body_kinetic_energy(world, body));
    table_row(&rows, 0, "shapes", "%d", carom_body_shapes(world, body, NULL, 0));
    table_row(&rows, 0, "joints", "%d", carom_body_joints(world, body, NULL, 0));
    list_contacts(&rows, world, body);
    table_row(&rows, 0, "user data", "%" SDL_PRIu64, carom_body_user_data(world, body));
}
