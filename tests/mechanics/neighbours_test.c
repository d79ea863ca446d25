// The replay's lists of a part's pairs, from the hashes and from the chains, against a reading of every pair.
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "physics/step.h"
#include "tests/mechanics/rig.h"

static void check_list(step *now, uint32_t index) {
    const carom_world *world = now->world;
    const neighbour_list list = crm_neighbours_in(now, index, crm_proxy_box(world, part_at(world, index)));
    long wanted = 0;
    for (uint32_t i = 0; i < world->state.pairs.count; i++) {
        const part_pair *pair = &world->state.pairs.items[i];
        if ((pair->a != index && pair->b != index) || (pair->flags & PAIR_SECOND_LOBE)) continue;
        int copies = 0;
        for (const paired_part *next = list.begin; next < list.end; next++)
            copies += next->pair == i && next->part == (pair->a ^ pair->b ^ index);
        REQUIRE(copies == 1, "part %u lists pair %u %d times", index, i, copies);
        wanted++;
    }
    REQUIRE(list.end - list.begin == wanted, "part %u lists a pair that it does not have", index);
    for (long i = 1; i < wanted && wanted <= 32; i++)
        REQUIRE(list.begin[i].pair < list.begin[i - 1].pair, "part %u has its pairs out of order", index);
}

static void check_lists(step *now) {
    const moving_grid *grid = &now->world->state.grid;
    for (uint32_t proxy = 0; proxy < grid->count; proxy++) check_list(now, grid->labels.items[proxy].id);
}

// The ring has two lobes with each polygon, and the plank too many pairs for a chain.
static carom_world *make_junk_yard(void) {
    random_source random = {3};
    carom_world *world = make_world(GRAVITY, 1);
    add_fixed(world, carom_arc(vec(0, 0), 12, 0, TURN, 0.1F), plain());
    add_dynamic(world, vec(0, -7), vec(0, 0), block(18, 0.3F), plain());
    for (int i = 0; i < 300; i++) {
        carom_vec2 points[8];
        const int row = i / 30;
        add_dynamic(world, vec(0.5F * (float)(i % 30) - 7.5F, 0.5F * (float)row - 6), vec(0, 0),
                    random_geometry(&random, 0.5F, points), plain());
    }
    run(world, 60);
    return world;
}

static void check_replay(uint32_t impacts) {
    carom_world *world = make_junk_yard();
    step now = {.world = world, .scratch = world->scratch, .dt = DT};
    now.scratch->queue.count = impacts;
    crm_forget_neighbours(&now);
    crm_open_chains(&now);
    ck_assert(crm_update_chains(&now) == (impacts > 1));
    check_lists(&now);

    const uint32_t pairs = world->state.pairs.count;
    for (uint32_t proxy = 0; proxy < world->state.grid.count; proxy += 7)
        crm_outgrow_box(&now, world->state.grid.labels.items[proxy].id,
                        aabb_grow(world->state.grid.boxes.items[proxy], 0.5F));
    ck_assert_uint_gt(world->state.pairs.count, pairs);
    check_lists(&now);
    carom_world_destroy(world);
}

START_TEST(a_replay_of_one_impact_finds_every_pair_of_a_part_by_searching) { check_replay(1); }
END_TEST

START_TEST(a_replay_of_many_finds_the_same_in_its_chains) { check_replay(100); }
END_TEST

TEST_PROGRAM(a_replay_of_one_impact_finds_every_pair_of_a_part_by_searching,
             a_replay_of_many_finds_the_same_in_its_chains)
