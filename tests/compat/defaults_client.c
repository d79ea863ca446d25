// A program of release 1.0 that relies on the defaults of the definitions beyond the core.
#include "client.h"

#define IS_PLAIN_JOINT(def, collides)                                                                                  \
    ((def).size == sizeof(def) && !(def).body_a.id && !(def).body_b.id && (def).collide_connected == (collides) &&     \
     (def).break_force == CAROM_UNLIMITED && (def).break_torque == CAROM_UNLIMITED && (def).user_data == 0)
#define HAS_IDLE_AXIS(def) (!(def).limit.enabled && !(def).motor.enabled && !(def).spring.enabled)

static void of_worlds_bodies_and_shapes(void) {
    carom_world_def world = carom_world_defaults();
    EXPECT(within(1e-7F, world.fixed_step, 1.0F / 60) && world.max_steps == 4);
    EXPECT(!world.on_error && !world.filter_pair && !world.pre_solve && !world.run_jobs && !world.clock);
    carom_body_def body = carom_body_defaults();
    EXPECT(body.linear_damping == 0 && body.angular_damping == 0 && body.gravity_scale == 1);
    EXPECT(body.flags == 0 && body.enabled);
    carom_shape_def shape = carom_shape_defaults();
    EXPECT(shape.flags == 0 && shape.surface.material == 0 && shape.surface.rolling_resistance == 0);
}

static void of_joints(void) {
    carom_hinge_def hinge = carom_hinge_defaults();
    EXPECT(IS_PLAIN_JOINT(hinge, false) && HAS_IDLE_AXIS(hinge));
    carom_distance_def distance = carom_distance_defaults();
    EXPECT(IS_PLAIN_JOINT(distance, true) && HAS_IDLE_AXIS(distance));
    carom_slider_def slider = carom_slider_defaults();
    EXPECT(IS_PLAIN_JOINT(slider, false) && HAS_IDLE_AXIS(slider) && slider.axis.x == 1 && slider.axis.y == 0);
    carom_wheel_def wheel = carom_wheel_defaults();
    EXPECT(IS_PLAIN_JOINT(wheel, false) && wheel.axis.x == 0 && wheel.axis.y == 1);
    EXPECT(wheel.spring.enabled && wheel.spring.hertz == 4 && within(1e-6F, wheel.spring.damping_ratio, 0.7F));
    carom_weld_def weld = carom_weld_defaults();
    EXPECT(IS_PLAIN_JOINT(weld, false) && !weld.linear_spring.enabled && !weld.angular_spring.enabled);
    carom_drive_def drive = carom_drive_defaults();
    EXPECT(IS_PLAIN_JOINT(drive, true) && drive.drive.max_force == 0 && drive.drive.max_torque == 0);
    carom_gear_def gear = carom_gear_defaults();
    EXPECT(IS_PLAIN_JOINT(gear, false) && HAS_IDLE_AXIS(gear) && gear.ratio == 1);
    carom_ratchet_def ratchet = carom_ratchet_defaults();
    EXPECT(IS_PLAIN_JOINT(ratchet, false) && ratchet.pitch == 0 && !ratchet.clockwise && !ratchet.motor.enabled);
    carom_pulley_def pulley = carom_pulley_defaults();
    EXPECT(IS_PLAIN_JOINT(pulley, true) && HAS_IDLE_AXIS(pulley) && pulley.ratio == 1);
}

static void of_fields_characters_and_drawings(void) {
    carom_field_def field = carom_field_defaults();
    EXPECT(field.region.kind == 0 && field.mask == UINT64_MAX && field.pull_radius == 1 && !field.replaces_gravity);
    carom_explosion_def blast = carom_explosion_defaults();
    EXPECT(blast.radius == 1 && blast.impulse == 1 && blast.mask == UINT64_MAX && blast.shields == 0);
    carom_character hero = carom_character_defaults();
    EXPECT(hero.geometry.kind == CAROM_CAPSULE && hero.geometry.radius == 0.25F && hero.up.x == 0 && hero.up.y == 1);
    EXPECT(within(1e-4F, hero.max_slope, 0.8727F) && within(1e-6F, hero.step_height, 0.3F));
    EXPECT(within(1e-6F, hero.snap_distance, 0.3F) && hero.push_force == 0 && hero.weight == 0);
    EXPECT(hero.mask == UINT64_MAX && !hero.body.id);
    carom_draw_def draw = carom_draw_defaults();
    EXPECT(draw.layers == (CAROM_DRAW_SHAPES | CAROM_DRAW_JOINTS) && draw.step_fraction == 1 && !draw.line);
}

int main(void) {
    EXPECT(carom_version() / 1000000 == 1);
    of_worlds_bodies_and_shapes();
    of_joints();
    of_fields_characters_and_drawings();
    return 0;
}
