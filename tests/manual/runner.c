#include "tests/manual/runner.h"

#include <stdio.h>
#include <stdlib.h>

static void fail(void *context, carom_status status, const char *message) {
    (void)context;
    printf("The sample made error %d: %s\n", (int)status, message);
    exit(EXIT_FAILURE);
}

carom_world *create_watched_world(const carom_world_def *given) {
    carom_world_def def = given ? *given : carom_world_defaults();
    if (!def.on_error) def.on_error = fail;
    return carom_world_create(&def);
}

int main(void) {
    for (const sample *next = samples; next->run; next++) {
        printf("== %s\n", next->place);
        fflush(stdout);
        carom_world *world = create_watched_world(NULL);
        next->run(world);
        carom_world_destroy(world);
    }
    return samples->run ? EXIT_SUCCESS : EXIT_FAILURE;
}
