#include "viewer/pinball/game.h"
#include "viewer/pinball/sound.h"

// Seconds. Inputs closer together than this share a step; it changes a shot's aim by about 0.02 degrees.
#define SHORTEST_STEP 1e-4F

static void start_game(pinball_game *game) {
    rules_start(&game->rules);
    game->games++;
}

bool game_open(pinball_game *game, const scene_options *options) {
    *game = (pinball_game){.robot = autoplayer_make(options->seed)};
    if (!machine_open(&game->cabinet, options->world)) return false;
    show_open(&game->lights, &game->cabinet);
    start_game(game);
    machine_obey(&game->cabinet, rules_take_orders(&game->rules));
    return true;
}

// The rules may add to the news as they read it.
static void spread(pinball_game *game, scene_frame *frame, float time, happenings *news) {
    for (int i = 0; i < news->count; i++) {
        happening event = news->items[i];
        int64_t points = rules_notice(&game->rules, event, news);
        game->total_score += points;
        game->counts[event.feature]++;
        show_notice(&game->lights, event, points);
        scene_cue(frame, sound_of(event, time));
    }
    news->count = 0;
    machine_obey(&game->cabinet, rules_take_orders(&game->rules));
}

static void take_input(pinball_game *game, scene_input input, happenings *news) {
    bool starts = input.action == ACTION_START || (input.action == ACTION_PRIMARY && game->rules.pause == 0);
    if (starts && input.pressed && game->rules.phase == PHASE_OVER) start_game(game);
    machine_input(&game->cabinet, input, news);
}

// Steps up to each input, so that it takes effect at its own time.
static void play_frame(pinball_game *game, scene_frame *frame, const scene_input *inputs, int count) {
    happenings news = {.count = 0};
    float now = 0;
    for (int i = 0; i <= count; i++) {
        float until = i < count ? least(inputs[i].time, FRAME_SECONDS - SHORTEST_STEP) : FRAME_SECONDS;
        if (i == count || until - now >= SHORTEST_STEP) {
            machine_step(&game->cabinet, frame, until - now, &news);
            rules_pass_time(&game->rules, until - now);
            now = until;
        }
        if (i < count)
            take_input(game, inputs[i], &news);
        else
            referee_watch(&game->judge, &game->cabinet, &news);
        spread(game, frame, now, &news);
    }
}

// Whoever gives up the controls lets go of them.
static void change_hands(pinball_game *game) {
    game->robot_playing = !game->robot_playing;
    game->robot = autoplayer_make(game->robot.random);
    game->cabinet.buttons[LEFT] = game->cabinet.buttons[RIGHT] = game->cabinet.pulling = false;
}

void game_advance(pinball_game *game, scene_frame *frame) {
    if (frame->autoplay != game->robot_playing) change_hands(game);
    if (frame->autoplay) {
        scene_input inputs[ACTION_COUNT];
        int count = autoplayer_decide(&game->robot, &game->cabinet, &game->rules, inputs);
        play_frame(game, frame, inputs, count);
    } else {
        play_frame(game, frame, frame->inputs, frame->input_count);
    }
    show_end_frame(&game->lights, &game->cabinet);
}
