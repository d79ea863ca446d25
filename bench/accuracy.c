#include "bench/accuracy.h"

#include "bench/cases/list.h"
#include "bench/progress.h"

#include <string.h>

static const accuracy_case cases[] = {
    {"flight", "a thrown ball, or two hinged boxes: off the parabola after 2 s", "mm", 1, 20, try_flight},
    {"slide", "a box down a slope of 25 to 45 degrees: error in acceleration", "%", 1, 20, try_slide},
    {"roll", "a disc down a slope of 10 to 30 degrees: error in acceleration", "%", 1, 20, try_roll},
    {"creep", "a box that friction holds on a slope: distance moved in 30 s", "mm", 2, 10, try_creep},
    {"column", "10 boxes of 1 m: the top off its place after 60 s", "cm", 6, 3, try_column},
    {"pendulum", "a hinged pendulum of 1 to 2 m from level: change of energy in 30 s", "%", 5, 10, try_pendulum},
    {"scale", "the column at 0.05 to 100 times the size: the top off its place, in boxes", "%", 6, 10, try_scale},
    {"speed", "a ball at 100 to 600 m/s: error in distance after 1 s", "%", 0.1, 20, try_speed},
    {"far", "a ball at 1 to 5 cm/s, 10 km out: off its place after 10 s", "cm", 1, 10, try_far},
    {"support", "a sleeping stack's floor is destroyed: error in speed a step later", "%", 1, 10, try_support},
    {"bounce", "drops of 1 to 5 m, restitution 0.4 to 0.95: error in rebound height", "%", 1, 50, try_bounce},
    {"elastic", "a ball with restitution 1: change of energy in 60 s", "%", 1, 10, try_elastic},
    {"cradle", "a ball hits a row of four: speed that the last one lacks", "%", 2, 50, try_cradle},
    {"wall", "table: a ball, box or capsule at 1 to 25 m/s goes through a 2 mm wall", NULL, 0, 100, try_wall},
    {"head-on", "table: two balls at 1 to 10 m/s each go through each other", NULL, 0, 100, try_head_on},
    {"flipper", "table: a motor flipper at 30 to 60 rad/s goes through the ball", NULL, 0, 100, try_flipper},
    {"flipper-exit", "table: error in the ball's speed, against the same engine at 4,020 Hz", "%", 3, 50,
     try_flipper_exit},
    {"flipper-aim", "table: error in the ball's direction, likewise", "deg", 2, 50, try_flipper_aim},
    {"flipper-stop", "table: how far the flipper goes past its stop", "deg", 0.5, 50, try_flipper_stop},
    {"cradled-ball", "table: a ball held on a raised flipper: distance moved in 2 s", "mm", 0.1, 10, try_cradled_ball},
    {"paddle", "a kinematic paddle at 30 to 90 m/s meets a ball: error in its speed", "%", 1, 50, try_paddle},
    {"bank-shot", "table: an elastic ball at 6 m/s in a pen: off its mirror path after 1 s", "mm", 5, 50,
     try_bank_shot},
    {"graze", "table: a ball that passes 0.5 to 3 mm clear of a peg is deflected", NULL, 0, 100, try_graze},
    {"wedge", "table: a ball at 1 to 25 m/s into a 10 degree V ends up behind it", NULL, 0, 100, try_wedge},
    {"squeeze", "table: a kinematic wall presses a ball through a static one", NULL, 0, 50, try_squeeze},
    {"pile-shot", "a 0.1 m ball at 200 m/s goes through the first box of a pyramid", NULL, 0, 20, try_pile_shot},
    {"fast-sensor", "table: a ball at 10 to 25 m/s crosses a 1 mm sensor unreported", NULL, 0, 100, try_fast_sensor},
    {"tower", "20 boxes of 1 m, offset by up to 1 cm: the top off its place after 30 s", "cm", 10, 5, try_tower},
    {"heavy", "a 1 m box on one 100 to 300 times lighter: off its place after 5 s", "cm", 2, 10, try_heavy},
    {"chain", "20 links swing a weight of 50 to 150 links: greatest stretch", "%", 1, 10, try_chain},
    {"seams", "sliding at 1 to 20 m/s over tiles: loses 0.5% of speed, or hops 3 mm", NULL, 0, 60, try_seams},
};

int32_t case_count(void) { return (int32_t)(sizeof cases / sizeof cases[0]); }
const accuracy_case *case_at(int32_t index) { return &cases[index]; }

int32_t case_index(const char *name) {
    int32_t index = case_count() - 1;
    while (index >= 0 && strcmp(cases[index].name, name) != 0) index--;
    return index;
}

case_error measure_case(const accuracy_case *subject, const engine *tested, uint64_t seed) {
    case_error total = {0};
    for (int32_t i = 0; i < subject->trials; i++) {
        show_progress(subject->name, tested->name, i, subject->trials);
        dice source = seeded_dice(seed, (uint64_t)i);
        double error = (double)subject->trial(tested, &source);
        if (isnan(error)) error = (double)INFINITY;
        total.mean += error;
        total.worst = fmax(total.worst, error);
    }
    clear_progress();
    total.mean /= subject->trials;
    return subject->unit ? total : (case_error){100 * total.mean, 100 * total.mean};
}
