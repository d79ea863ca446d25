#include "viewer/pinball/show.h"
#include <string.h>

#define LONG_AGO 1000.0F // seconds
enum { LEAST_AWARD = 1000 };

static still take_still(const machine *cabinet) {
    const carom_world *world = cabinet->world;
    still now = {.plunger = carom_body_pose(world, cabinet->plunger.body),
                 .flap = carom_body_pose(world, cabinet->flap.body),
                 .spinner = carom_joint_position(world, cabinet->spinner.joint, CAROM_ANGULAR),
                 .sway = machine_sway(cabinet)};
    for (int which = LEFT; which < HANDS; which++)
        now.flippers[which] = carom_body_pose(world, cabinet->flippers[which].body);
    for (int i = 0; i < BALLS; i++) {
        now.places[i] = cabinet->balls[i].place;
        now.balls[i] = carom_body_pose(world, cabinet->balls[i].body);
        if (now.places[i] == IN_SAUCER || now.places[i] == IN_LOCK) now.balls[i].position = layout.saucer;
    }
    return now;
}

void show_open(show *lights, const machine *cabinet) {
    *lights = (show){.headline = FEATURE_BALL_LOST};
    for (int i = 0; i < TRAIL_FRAMES; i++) lights->stills[i] = take_still(cabinet);
    for (int i = 0; i < FEATURE_COUNT; i++) lights->ages[i] = LONG_AGO;
    for (int i = 0; i < MOST_AWARDS; i++) lights->awards[i].age = LONG_AGO;
}

void show_notice(show *lights, happening event, int64_t points) {
    lights->ages[event.feature] = 0;
    if (event.feature >= FEATURE_SKILL_SHOT || event.feature == FEATURE_RAMP || event.feature == FEATURE_ORBIT)
        lights->headline = event.feature;
    if (points < LEAST_AWARD) return;
    award *last = &lights->awards[(lights->next_award + MOST_AWARDS - 1) % MOST_AWARDS];
    if (last->age == 0 && distance(last->point, event.point) == 0) {
        last->points += points;
        return;
    }
    lights->awards[lights->next_award] = (award){event.point, points, 0};
    lights->next_award = (lights->next_award + 1) % MOST_AWARDS;
}

void show_end_frame(show *lights, const machine *cabinet) {
    memmove(lights->stills + 1, lights->stills, (TRAIL_FRAMES - 1) * sizeof(still));
    lights->stills[0] = take_still(cabinet);
    // A ball that has just been served came from nowhere.
    for (int i = 0; i < BALLS; i++)
        for (int age = 1; age < TRAIL_FRAMES && lights->stills[1].places[i] == IN_TROUGH; age++)
            lights->stills[age].balls[i] = lights->stills[0].balls[i];
    lights->frames++;
    for (int i = 0; i < FEATURE_COUNT; i++) lights->ages[i] += FRAME_SECONDS;
    for (int i = 0; i < MOST_AWARDS; i++) lights->awards[i].age += FRAME_SECONDS;
}

still show_moment(const show *lights, float fraction) {
    const still *before = &lights->stills[1];
    still now = lights->stills[0];
    for (int i = 0; i < BALLS; i++) now.balls[i] = pose_between(before->balls[i], now.balls[i], fraction);
    for (int which = LEFT; which < HANDS; which++)
        now.flippers[which] = pose_between(before->flippers[which], now.flippers[which], fraction);
    now.plunger = pose_between(before->plunger, now.plunger, fraction);
    now.flap = pose_between(before->flap, now.flap, fraction);
    now.spinner = before->spinner + fraction * (now.spinner - before->spinner);
    now.sway = between(before->sway, now.sway, fraction);
    return now;
}

float show_flash(const show *lights, feature which, float seconds) {
    return clamp(1 - lights->ages[which] / seconds, 0, 1);
}

float show_cycle(const show *lights, float hertz) {
    return (float)fmod((double)lights->frames * (double)hertz / FRAME_RATE, 1);
}

float show_pulse(const show *lights, float hertz, float lag) {
    return 0.5F + 0.5F * cosf(2 * PI * (show_cycle(lights, hertz) - lag));
}
