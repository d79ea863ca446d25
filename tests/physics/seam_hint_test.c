#include "narrowphase/distance.h"
#include "physics/seams/seams.h"
#include "tests/physics/yard.h"

enum { WALLS = 12 };

static carom_geometry random_wall(random_source *random) {
    carom_vec2 center = {random_between(random, -6, 6), 0};
    center.y = random_between(random, -6, 6);
    float length = random_between(random, 2, 12), thickness = random_between(random, 0.1F, 1);
    if (random_below(random, 8) == 0) return carom_box(xy(center.x + 300, center.y), 600, thickness);
    if (random_below(random, 3) == 0) return carom_capsule(center, xy(center.x + length, center.y + thickness), 0.1F);
    return random_below(random, 2) ? carom_box(center, length, thickness) : carom_box(center, thickness, length);
}

// Returns how many parts that touch another still have open space.
static int check_open_space(const carom_world *world) {
    int open_parts = 0;
    for (uint32_t own = 0; own < WALLS; own++) {
        const part *subject = part_at(world, own);
        body_pose pose = pose_of(world, subject->body);
        placed_piece placed = place_piece(world, subject, &pose, (dvec2){0, 0});
        float open = sqrtf(open_radius_squared(&placed.piece, subject->openness));
        for (uint32_t other = 0; other < WALLS && open > 0; other++) {
            pose = pose_of(world, part_at(world, other)->body);
            placed_piece neighbour = place_piece(world, part_at(world, other), &pose, (dvec2){0, 0});
            if (other == own || crm_distance(&placed, &neighbour).distance > SEAM_WIDTH) continue;
            float clear = crm_point_distance(&neighbour, placed.at.position).distance;
            REQUIRE(clear > open + SEAM_WIDTH, "part %u is %g from part %u, which is open to %g", other, (double)clear,
                    own, (double)open);
            open_parts++;
        }
    }
    return open_parts;
}

START_TEST(no_neighbour_lies_in_a_parts_open_space_as_walls_come_move_and_change) {
    random_source random = {1};
    int open_parts = 0;
    for (int trial = 0; trial < 200; trial++) {
        carom_world_def def = yard_def(0, NULL);
        carom_world *world = carom_world_create(&def);
        carom_body bodies[WALLS];
        carom_shape shapes[WALLS];
        for (int i = 0; i < WALLS; i++) {
            bool shared = trial % 2 && i > 0;
            bodies[i] = shared ? bodies[0] : bare_body(world, trial % 2 ? CAROM_KINEMATIC : CAROM_STATIC, xy(0, 0));
            shapes[i] = carom_shape_create(world, bodies[i], random_wall(&random), NULL);
        }
        for (int change = 0; change < 6; change++) {
            open_parts += check_open_space(world);
            uint32_t chosen = random_below(&random, WALLS);
            if (change % 2)
                carom_body_set_angle(world, bodies[chosen], random_between(&random, -3, 3));
            else
                carom_shape_set_geometry(world, shapes[chosen], carom_box(xy((float)change, 1), 7, 0.5F));
        }
        carom_world_destroy(world);
    }
    ck_assert_int_gt(open_parts, 1000);
}
END_TEST

// A float in the floor's own frame is good to a millimetre there.
START_TEST(a_box_slides_level_on_tiles_ten_kilometres_from_their_bodys_origin) {
    const float angle = 0.5F, out = 10000;
    const double along_x = cos((double)angle), along_y = sin((double)angle);
    for (int kinematic = 0; kinematic < 2; kinematic++) {
        carom_world_def def = yard_def(0, NULL);
        def.gravity = xy(10 * (float)along_y, -10 * (float)along_x);
        carom_world *world = carom_world_create(&def);
        carom_shape_def slippery = carom_shape_defaults();
        slippery.friction = 0;
        carom_body floor = bare_body(world, kinematic ? CAROM_KINEMATIC : CAROM_STATIC,
                                     xy(-out * (float)along_x, -out * (float)along_y));
        carom_body_set_angle(world, floor, angle);
        for (int i = -2; i < 12; i++)
            carom_shape_create(world, floor, carom_box(xy(out + (float)i, -1), 1, 1), &slippery);
        carom_body box = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_box(xy(0, 0), 1, 1), &slippery).body;
        carom_body_set_angle(world, box, angle);
        run_ticks(world, 20);
        carom_body_set_velocity(world, box, xy(3 * (float)along_x, 3 * (float)along_y));
        double lowest = INFINITY, highest = -INFINITY;
        for (int tick = 0; tick < 120; tick++) {
            run_ticks(world, 1);
            carom_vec2 at = carom_body_position(world, box);
            double height = along_x * (double)at.y - along_y * (double)at.x;
            lowest = fmin(height, lowest);
            highest = fmax(height, highest);
        }
        REQUIRE(highest - lowest < 2e-4, "it bobbed by %g", highest - lowest);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(no_neighbour_lies_in_a_parts_open_space_as_walls_come_move_and_change,
             a_box_slides_level_on_tiles_ten_kilometres_from_their_bodys_origin)
