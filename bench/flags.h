// How the bench and the viewer both read a command line.
#pragma once
#include <stdbool.h>
#include <string.h>

// Whether the first `size` letters of a text are that word.
static inline bool is_word(const char *text, size_t size, const char *word) {
    return strlen(word) == size && strncmp(text, word, size) == 0;
}

// Whether an argument is that option, alone or with "=VALUE".
static inline bool is_option(const char *argument, const char *name) {
    return is_word(argument, strcspn(argument, "="), name);
}
