#include "viewer/pinball/track.h"

static vec2 beside(carom_pose pose, float offset) {
    return along(pose.position, leftward(heading(pose.angle)), offset);
}

static carom_pose follow(carom_pose from, leg part, float travelled) {
    if (part.turn == 0) return (carom_pose){along(from.position, heading(from.angle), travelled), from.angle};
    float radius = part.length / part.turn;
    carom_pose center = {beside(from, radius), from.angle + travelled / radius};
    return (carom_pose){beside(center, -radius), center.angle};
}

static carom_pose leg_start(const track *line, int index) {
    carom_pose pose = line->start;
    for (int i = 0; i < index; i++) pose = follow(pose, line->legs[i], line->legs[i].length);
    return pose;
}

int track_leg_count(const track *line) {
    int count = 0;
    while (count < MOST_LEGS && line->legs[count].length > 0) count++;
    return count;
}

float track_length(const track *line) {
    float total = 0;
    for (int i = 0; i < MOST_LEGS; i++) total += line->legs[i].length;
    return total;
}

carom_pose track_pose(const track *line, float travelled) {
    int index = 0, last = track_leg_count(line) - 1;
    while (index < last && travelled > line->legs[index].length) travelled -= line->legs[index++].length;
    return follow(leg_start(line, index), line->legs[index], travelled);
}

vec2 track_point(const track *line, float travelled, float offset) {
    return beside(track_pose(line, travelled), offset);
}

track track_between(vec2 from, vec2 to) {
    return (track){{from, angle_of(minus(to, from))}, {{distance(from, to), 0}}};
}

track track_mirrored(track line, float side) {
    line.start.position.x *= side;
    if (side < 0) line.start.angle = PI - line.start.angle;
    for (int i = 0; i < MOST_LEGS; i++) line.legs[i].turn *= side;
    return line;
}

track track_beside(track line, float offset) {
    line.start.position = beside(line.start, offset);
    for (int i = 0; i < MOST_LEGS; i++) line.legs[i].length -= offset * line.legs[i].turn;
    return line;
}

track track_without_first_leg(track line) {
    track rest = {.start = leg_start(&line, 1)};
    for (int i = 1; i < MOST_LEGS; i++) rest.legs[i - 1] = line.legs[i];
    return rest;
}

carom_geometry track_leg_geometry(const track *line, int index, float radius) {
    carom_pose from = leg_start(line, index);
    leg part = line->legs[index];
    if (part.turn == 0) return carom_capsule(from.position, follow(from, part, part.length).position, radius);
    float bend_radius = part.length / part.turn;
    return carom_arc(beside(from, bend_radius), fabsf(bend_radius), from.angle - copysignf(PI / 2, part.turn),
                     part.turn, 2 * radius);
}
