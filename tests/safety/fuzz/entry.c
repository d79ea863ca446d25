// The random game under libFuzzer, whose bytes make its choices. See scripts/fuzz.
#include "tests/safety/driver.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    game_summary summary = {0};
    if (size) play_game((choices){.bytes = bytes + 1, .left = size - 1, .wildness = bytes[0] % 8}, 1, &summary);
    return 0;
}
