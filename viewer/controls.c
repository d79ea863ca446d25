#include "viewer/controls.h"

typedef enum source { KEY, BUTTON, AXIS_LOW, AXIS_HIGH } source;

typedef struct binding {
    source source;
    int32_t code;
    scene_action action;
} binding;

static const binding bindings[] = {
    {KEY, SDLK_LEFT, ACTION_LEFT},
    {KEY, SDLK_a, ACTION_LEFT},
    {BUTTON, SDL_CONTROLLER_BUTTON_DPAD_LEFT, ACTION_LEFT},
    {AXIS_LOW, SDL_CONTROLLER_AXIS_LEFTX, ACTION_LEFT},
    {KEY, SDLK_RIGHT, ACTION_RIGHT},
    {KEY, SDLK_d, ACTION_RIGHT},
    {BUTTON, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, ACTION_RIGHT},
    {AXIS_HIGH, SDL_CONTROLLER_AXIS_LEFTX, ACTION_RIGHT},
    {KEY, SDLK_UP, ACTION_UP},
    {KEY, SDLK_w, ACTION_UP},
    {BUTTON, SDL_CONTROLLER_BUTTON_DPAD_UP, ACTION_UP},
    {AXIS_LOW, SDL_CONTROLLER_AXIS_LEFTY, ACTION_UP},
    {KEY, SDLK_DOWN, ACTION_DOWN},
    {KEY, SDLK_s, ACTION_DOWN},
    {BUTTON, SDL_CONTROLLER_BUTTON_DPAD_DOWN, ACTION_DOWN},
    {AXIS_HIGH, SDL_CONTROLLER_AXIS_LEFTY, ACTION_DOWN},
    {KEY, SDLK_LSHIFT, ACTION_LEFT_HAND},
    {KEY, SDLK_z, ACTION_LEFT_HAND},
    {BUTTON, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, ACTION_LEFT_HAND},
    {AXIS_HIGH, SDL_CONTROLLER_AXIS_TRIGGERLEFT, ACTION_LEFT_HAND},
    {KEY, SDLK_RSHIFT, ACTION_RIGHT_HAND},
    {KEY, SDLK_SLASH, ACTION_RIGHT_HAND},
    {KEY, SDLK_m, ACTION_RIGHT_HAND},
    {BUTTON, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, ACTION_RIGHT_HAND},
    {AXIS_HIGH, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, ACTION_RIGHT_HAND},
    {KEY, SDLK_SPACE, ACTION_PRIMARY},
    {BUTTON, SDL_CONTROLLER_BUTTON_A, ACTION_PRIMARY},
    {KEY, SDLK_x, ACTION_SECONDARY},
    {BUTTON, SDL_CONTROLLER_BUTTON_B, ACTION_SECONDARY},
    {BUTTON, SDL_CONTROLLER_BUTTON_X, ACTION_SECONDARY},
    {KEY, SDLK_RETURN, ACTION_START},
    {BUTTON, SDL_CONTROLLER_BUTTON_START, ACTION_START},
};
_Static_assert(SDL_arraysize(bindings) <= MOST_BINDINGS, "each binding has a place in `down`");

// Of an axis's 32767. Letting go takes less than pressing, so that a stick at the threshold does not chatter.
enum { AXIS_PRESS = 16000, AXIS_RELEASE = 12000 };

static bool is_down_after(binding bound, bool was_down, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (bound.source != KEY || bound.code != event->key.keysym.sym || event->key.repeat) return was_down;
        return event->type == SDL_KEYDOWN;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (bound.source != BUTTON || bound.code != event->cbutton.button) return was_down;
        return event->type == SDL_CONTROLLERBUTTONDOWN;
    case SDL_CONTROLLERAXISMOTION:
        if (bound.source < AXIS_LOW || bound.code != event->caxis.axis) return was_down;
        return (bound.source == AXIS_LOW ? -1 : 1) * event->caxis.value > (was_down ? AXIS_RELEASE : AXIS_PRESS);
    case SDL_CONTROLLERDEVICEREMOVED: return was_down && bound.source == KEY;
    default: return was_down;
    }
}

static bool is_wanted(const controls *hands, scene_action action) {
    for (size_t i = 0; i < SDL_arraysize(bindings); i++)
        if (hands->down[i] && bindings[i].action == action) return true;
    return false;
}

void controls_handle(controls *hands, const SDL_Event *event, float time) {
    for (size_t i = 0; i < SDL_arraysize(bindings); i++) {
        bool down = is_down_after(bindings[i], hands->down[i], event);
        if (down == hands->down[i]) continue;
        hands->down[i] = down;
        if (hands->waiting_count == MOST_WAITING) continue;
        time = most(time, hands->waiting_count ? hands->waiting[hands->waiting_count - 1].time : 0);
        scene_action action = bindings[i].action;
        hands->waiting[hands->waiting_count++] = (scene_input){action, is_wanted(hands, action), time};
    }
}

void controls_forget(controls *hands) { hands->waiting_count = 0; }

static bool is_waiting(const controls *hands, scene_action action) {
    for (int32_t i = 0; i < hands->waiting_count; i++)
        if (hands->waiting[i].action == action) return true;
    return false;
}

// Leaves out what the scene knows already, so that presses and releases alternate.
static void deliver(scene_frame *frame, bool held[ACTION_COUNT], scene_input input) {
    if (held[input.action] == input.pressed) return;
    held[input.action] = input.pressed;
    frame->inputs[frame->input_count++] = input;
}

void controls_take(controls *hands, const player *playing, scene_frame *frame) {
    progress told = playing->now;
    for (int i = 0; i < ACTION_COUNT; i++) {
        scene_action action = (scene_action)i;
        if (!is_waiting(hands, action)) deliver(frame, told.held, (scene_input){action, is_wanted(hands, action), 0});
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < hands->waiting_count; i++) {
        scene_input input = hands->waiting[i];
        if (input.time < FRAME_SECONDS) {
            deliver(frame, told.held, input);
        } else {
            input.time -= FRAME_SECONDS;
            hands->waiting[kept++] = input;
        }
    }
    hands->waiting_count = kept;
}

void controls_hurry(controls *hands, float seconds) {
    for (int32_t i = 0; i < hands->waiting_count; i++)
        hands->waiting[i].time = most(hands->waiting[i].time - seconds, 0);
}
