// Bodies that are no thicker than a contact's usual give, on surfaces that have no inside.
#include "tests/mechanics/rig.h"

static void add_line(carom_world *world) { add_fixed(world, carom_capsule(vec(-20, 0), vec(20, 0), 0), plain()); }

START_TEST(crates_do_not_press_a_sheet_through_a_line) {
    random_source random = {1};
    for (int trial = 0; trial < 30; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_line(world);
        const float thickness = random_magnitude(&random, 0.002F, 0.01F);
        const carom_body sheet = add_dynamic(world, vec(0, thickness / 2), vec(0, 0), block(0.8F, thickness), plain());
        const float drop = trial % 2 ? random_between(&random, 0.5F, 5) : 0;
        for (int i = 0; i < 5; i++) {
            const carom_vec2 place = vec(random_between(&random, -0.1F, 0.1F), thickness + drop + 0.5F + (float)i);
            add_dynamic(world, place, vec(0, 0), block(1, 1), plain());
        }
        run(world, 150);
        REQUIRE(carom_body_position(world, sheet).y > -0.005F, "trial %d loses the sheet", trial);
        carom_world_destroy(world);
    }
}
END_TEST

enum { GRAINS = 120, GRAINS_TO_A_ROW = 15 };

// They are 4 cm across, and 1 to 4 cm thick.
static void add_grains(carom_world *world, random_source *random, carom_body *grains) {
    for (int i = 0; i < GRAINS; i++) {
        const int row = i / GRAINS_TO_A_ROW;
        const carom_vec2 place = vec(0.044F * (float)(i % GRAINS_TO_A_ROW - 7), 0.044F * (float)row - 0.33F);
        carom_vec2 corners[8];
        const carom_geometry grain = random_geometry(random, 0.04F, corners);
        grains[i] = add_body(world, CAROM_DYNAMIC, place, random_between(random, 0, TURN), grain, plain());
    }
}

START_TEST(an_anvil_does_not_press_grains_through_a_chain_or_an_arc) {
    const carom_vec2 walls[] = {{-0.36F, -0.36F}, {0.36F, -0.36F}, {0.36F, 0.5F}, {-0.36F, 0.5F}};
    random_source random = {2};
    for (int trial = 0; trial < 4; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_fixed(world, trial % 2 ? carom_arc(vec(0, 0), 0.52F, 0, TURN, 0) : carom_chain(walls, 4, true), plain());
        carom_body grains[GRAINS];
        add_grains(world, &random, grains);
        carom_shape_def iron = plain();
        iron.density = 30;
        add_dynamic(world, vec(0, 0.25F), vec(0, -5), block(0.3F, 0.2F), iron);
        run(world, 120);
        for (int i = 0; i < GRAINS; i++)
            REQUIRE(size_of(carom_body_position(world, grains[i])) < 0.65F, "trial %d loses grain %d", trial, i);
        carom_world_destroy(world);
    }
}
END_TEST

// Each pair leans together at 25 degrees, and friction holds that from 0.23.
START_TEST(a_house_of_cards_stands) {
    enum { STOREYS = 6 };
    const float tall = 0.4F;
    const float thin = 0.004F;
    const float lean = 25 * DEGREES;
    const float width = 2 * (tall * sinf(lean) + thin * cosf(lean));
    const float height = tall * cosf(lean) + thin * sinf(lean);
    const carom_shape_def paper = material(0.7F, 0);
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, paper);
    carom_body top = {0};
    for (int storey = 0; storey < STOREYS; storey++) {
        for (int i = 0; i < STOREYS - storey; i++) {
            const carom_vec2 foot =
                vec(1.02F * width * ((float)i + (float)storey / 2), (float)storey * (height + thin));
            add_body(world, CAROM_DYNAMIC, plus(foot, vec(-width / 4, height / 2)), -lean, block(thin, tall), paper);
            top =
                add_body(world, CAROM_DYNAMIC, plus(foot, vec(width / 4, height / 2)), lean, block(thin, tall), paper);
            if (i + 1 == STOREYS - storey) continue;
            add_body(world, CAROM_DYNAMIC, plus(foot, vec(0.51F * width, height + thin / 2)), 0,
                     block(1.019F * width, thin), paper);
        }
    }
    const carom_vec2 start = carom_body_position(world, top);
    run(world, 240);
    REQUIRE_NEAR(size_of(minus(carom_body_position(world, top), start)), 0, 0.03);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_sheet_that_is_put_under_a_line_falls) {
    carom_world *world = make_world(GRAVITY, 1);
    add_line(world);
    const carom_body sheet = add_dynamic(world, vec(0, 0.002F), vec(0, 0), block(0.8F, 0.004F), plain());
    run(world, 10);
    carom_body_set_position(world, sheet, vec(0, -0.002F));
    run(world, 60);
    REQUIRE_NEAR(carom_body_position(world, sheet).y, -GRAVITY / 2, 0.05);
    carom_world_destroy(world);
}
END_TEST

// It goes up to twice round in a step, so its normal may come to point any way.
START_TEST(a_bead_that_whirls_inside_a_small_ring_stays_in_it) {
    for (int trial = 1; trial <= 30; trial++) {
        carom_world *world = make_world(0, 1);
        add_fixed(world, carom_arc(vec(0, 0), 0.1F, 0, TURN, 0), material(0, 0));
        const carom_body bead =
            add_dynamic(world, vec(0.08F, 0), vec(0, 2 * (float)trial), disc(0.02F), material(0, 0));
        for (int i = 0; i < 20; i++) {
            run(world, 1);
            REQUIRE(size_of(carom_body_position(world, bead)) < 0.085F, "it leaves at %d m/s", 2 * trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(crates_do_not_press_a_sheet_through_a_line, an_anvil_does_not_press_grains_through_a_chain_or_an_arc,
             a_house_of_cards_stands, a_sheet_that_is_put_under_a_line_falls,
             a_bead_that_whirls_inside_a_small_ring_stays_in_it)
