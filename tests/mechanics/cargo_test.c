// Crates that are put down on a far lighter platform are in equilibrium, whatever holds it up.
#include "tests/mechanics/rig.h"

typedef enum support_kind { WELD, SLIDER_ON_ITS_STOP, BRAKED_SLIDER, HINGE_ON_ITS_STOP, SUPPORT_COUNT } support_kind;

#define WIDTH 4.0F
#define THICKNESS 0.2F

static void support(carom_world *world, carom_body platform, support_kind kind, float weight) {
    const carom_limit stop = {true, 0, 1};
    if (kind == WELD) {
        add_weld(world, (carom_body){0}, platform, vec(0, 0));
    } else if (kind == HINGE_ON_ITS_STOP) {
        carom_hinge_def hinge = hinge_at((carom_body){0}, platform, vec(-WIDTH / 2, 0));
        hinge.limit = stop;
        carom_hinge_create(world, &hinge);
    } else {
        carom_slider_def slider = carom_slider_defaults();
        slider.body_b = platform;
        slider.axis = vec(0, 1);
        if (kind == SLIDER_ON_ITS_STOP) slider.limit = stop;
        if (kind == BRAKED_SLIDER) slider.motor = (carom_motor){true, 0, 5 * weight};
        carom_slider_create(world, &slider);
    }
}

START_TEST(heavy_crates_fall_asleep_where_they_are_put_on_a_light_platform) {
    for (int trial = 0; trial < 12 * SUPPORT_COUNT; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_sleepy_world();
        const carom_body platform = add_dynamic(world, vec(0, 0), vec(0, 0), block(WIDTH, THICKNESS), plain());
        const int count = 1 + (int)random_below(&random, 3);
        carom_shape_def cargo = plain();
        cargo.density = random_magnitude(&random, 10, 100) * carom_body_mass(world, platform);
        support(world, platform, (support_kind)(trial % SUPPORT_COUNT), (float)count * cargo.density * GRAVITY);
        carom_body crate = {0};
        carom_vec2 place = {0};
        for (int i = 0; i < count; i++) {
            place = vec(1.3F * (float)(i - 1) + random_between(&random, -0.1F, 0.1F), (1 + THICKNESS) / 2);
            crate = add_dynamic(world, place, vec(0, 0), block(1, 1), cargo);
        }
        run(world, 180);
        REQUIRE(carom_body_asleep(world, platform), "trial %d is awake", trial);
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, crate), place)), 0, 0.02);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(heavy_crates_fall_asleep_where_they_are_put_on_a_light_platform)
