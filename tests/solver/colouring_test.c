#include "solver/colouring.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

// Rows outside FIRST_ROW to END_ROW are anchors.
enum { FIRST_ROW = 3, END_ROW = 43, MOST_EDGES = 500 };

static void colour(const graph_edge *edges, uint32_t count, uint32_t *colours) {
    uint32_t taken[END_ROW], next_extra[END_ROW];
    for (size_t i = 0; i < END_ROW; i++) taken[i] = next_extra[i] = 0xDEADBEEF;
    crm_colour_edges(edges, count, (colouring_rows){FIRST_ROW, END_ROW, taken, next_extra}, colours);
}

static bool is_dynamic(uint32_t row) { return row >= FIRST_ROW && row < END_ROW; }
static bool moves(graph_edge edge, uint32_t row) { return is_dynamic(row) && (edge.a == row || edge.b == row); }

// Among the dynamic rows from `first`, and now and then to an anchor on either side of them all.
static graph_edge random_edge(random_source *random, uint32_t first, uint32_t rows) {
    uint32_t a = random_below(random, rows);
    uint32_t b = first + (a + 1 + random_below(random, rows - 1)) % rows;
    if (random_below(random, 4) == 0) b = random_below(random, 2) ? FIRST_ROW - 1 : END_ROW;
    return random_below(random, 2) ? (graph_edge){0, first + a, b} : (graph_edge){0, b, first + a};
}

START_TEST(no_two_edges_of_a_colour_share_a_dynamic_row) {
    random_source random = {1};
    uint32_t extras = 0;
    for (uint32_t rows = 2; rows <= END_ROW - FIRST_ROW; rows++) {
        graph_edge edges[MOST_EDGES];
        uint32_t colours[MOST_EDGES];
        for (size_t i = 0; i < MOST_EDGES; i++) edges[i] = random_edge(&random, FIRST_ROW, rows);
        colour(edges, MOST_EDGES, colours);
        for (size_t i = 0; i < MOST_EDGES; i++) {
            extras += colours[i] >= WORD_COLOURS;
            REQUIRE(colours[i] < WORD_COLOURS + MOST_EDGES, "more colours than edges");
            for (size_t k = 0; k < i; k++)
                REQUIRE(colours[i] != colours[k] || !(moves(edges[k], edges[i].a) || moves(edges[k], edges[i].b)),
                        "edges %zu and %zu clash", k, i);
        }
    }
    ck_assert_uint_gt(extras, MOST_EDGES);
}
END_TEST

START_TEST(a_column_takes_two_colours_and_the_floor_comes_last) {
    enum { COUNT = END_ROW - FIRST_ROW };
    graph_edge edges[COUNT];
    uint32_t colours[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) edges[i] = (graph_edge){0, FIRST_ROW + i - 1, FIRST_ROW + i};
    colour(edges, COUNT, colours);
    for (size_t i = 1; i < COUNT; i++) ck_assert(colours[i] < 2 && colours[i] < colours[0]);
}
END_TEST

START_TEST(an_island_has_the_same_colours_whatever_lies_beside_it) {
    enum { HALF = MOST_EDGES / 2, ROWS = 5 };
    random_source random = {2};
    graph_edge alone[HALF], mixed[MOST_EDGES];
    uint32_t expected[HALF], colours[MOST_EDGES];
    for (size_t i = 0; i < HALF; i++) {
        mixed[2 * i] = random_edge(&random, FIRST_ROW + ROWS, 2);
        mixed[2 * i + 1] = alone[i] = random_edge(&random, FIRST_ROW, ROWS);
    }
    colour(alone, HALF, expected);
    colour(mixed, MOST_EDGES, colours);
    for (size_t i = 0; i < HALF; i++) ck_assert_uint_eq(colours[2 * i + 1], expected[i]);
}
END_TEST

TEST_PROGRAM(no_two_edges_of_a_colour_share_a_dynamic_row, a_column_takes_two_colours_and_the_floor_comes_last,
             an_island_has_the_same_colours_whatever_lies_beside_it)
