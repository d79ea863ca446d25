// The smallest game: a ball dropped on a floor. It uses Carom as an outside project would.
#include <carom/carom.h>
#include <stdio.h>

int main(void) {
    carom_world *world = carom_world_create(NULL);
    carom_shape_create(world, carom_world_ground(world), carom_box((carom_vec2){0, -1}, 20, 2), NULL);

    carom_body_def def = carom_body_defaults();
    def.position = (carom_vec2){0, 4};
    carom_body ball = carom_body_create(world, &def);
    carom_shape_create(world, ball, carom_circle((carom_vec2){0, 0}, 0.5F), NULL);

    for (int i = 0; i < 120; i++) carom_world_step(world, 1.0F / 60);
    printf("%.1f\n", carom_body_position(world, ball).y);
    carom_world_destroy(world);
    return carom_version() == CAROM_VERSION ? 0 : 1;
}
