#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 7, USAGE = 2 };

typedef struct request {
    int status;
    const char *said; // part of what it must print
    char *arguments[MAX_ARGUMENTS];
} request;

// Returns the exit status, and fills `text` from standard error, or from standard output if it should succeed.
static int run_bench(const request *asked, char *text, size_t capacity) {
    char *arguments[MAX_ARGUMENTS + 2] = {BENCH_PROGRAM};
    memcpy(arguments + 1, asked->arguments, sizeof asked->arguments);
    FILE *output = tmpfile();
    REQUIRE(output, "no temporary file");
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), asked->status == 0 ? STDOUT_FILENO : STDERR_FILENO);
        execv(arguments[0], arguments);
        _exit(127);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status), "carom-bench did not exit");
    rewind(output);
    text[fread(text, 1, capacity - 1, output)] = '\0';
    fclose(output);
    return WEXITSTATUS(status);
}

static void require_answers(const request *requests, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char text[4096];
        const int status = run_bench(&requests[i], text, sizeof text);
        REQUIRE(status == requests[i].status && strstr(text, requests[i].said),
                "wanted %d and '%s'; got %d and: %.500s", requests[i].status, requests[i].said, status, text);
    }
}

START_TEST(a_bad_argument_is_refused_by_name) {
    static const request requests[] = {
        {USAGE, "no scene 'piramid'", {"piramid"}},
        {USAGE, "no case 'pyramid'", {"--accuracy", "pyramid"}},
        {USAGE, "no option '--fast'", {"--fast"}},
        {USAGE, "no engine 'box'", {"--engine", "carom,box"}},
        {USAGE, "no engine ''", {"--engine", "carom,"}},
        {USAGE, "--threads needs a value", {"--threads"}},
        {USAGE, "--svg needs a value", {"--svg", "--json"}},
        {USAGE, "--threads is '0'", {"--threads", "0"}},
        {USAGE, "--threads is '33'", {"--threads", "33"}},
        {USAGE, "--steps is '1.5'", {"--steps", "1.5"}},
        {USAGE, "--repeat is '2x'", {"--repeat", "2x"}},
        {USAGE, "--seed is '-1'", {"--seed", "-1"}},
        {USAGE, "--seed is '18446744073709551616'", {"--seed", "18446744073709551616"}},
        {USAGE, "--scale is '0'", {"--scale", "0"}},
        {USAGE, "--scale is 'nan'", {"--scale", "nan"}},
        {USAGE, "--scale is '1e9'", {"--scale", "1e9"}},
        {USAGE, "--scale needs a value", {"--scale", ""}},
        {USAGE, "--svg needs a value", {"--svg=", "small"}},
        {USAGE, "--threads is '33'; it must be a whole number from 1 to 32", {"--threads=33"}},
        {USAGE, "no option '--step=5'", {"--step=5"}},
        {USAGE, "--json takes no value", {"--json=1"}},
        {USAGE, "--steps does not apply", {"--accuracy", "--steps=5"}},
        {USAGE, "--shapes is 'stars'", {"--shapes", "stars"}},
        {USAGE, "--steps does not apply", {"--accuracy", "--steps", "5"}},
        {USAGE, "carom-bench: ", {"small", "--engine=chipmunk", "--threads=2"}}, // whether or not it is installed
        {1, "cannot write to", {"small", "--svg", BENCH_PROGRAM}},
    };
    require_answers(requests, sizeof requests / sizeof requests[0]);
}
END_TEST

START_TEST(good_arguments_give_the_table_asked_for) {
    static const request requests[] = {
        {0, "--threads N", {"--help"}},
        {0, "carom-bench 1.", {"--version"}},
        {0, "small           50  carom", {"--steps=5", "small", "--scale=0.5", "--engine=carom"}},
        {0, "\npachinko ", {"--list"}},
        {0, "\nflipper ", {"--list", "--accuracy"}},
        {0, "small           50  carom", {"small", "--steps", "5", "--scale", "0.5"}},
        {0, "on 2 threads", {"small", "--steps", "5", "--threads", "2"}},
        {0, "of this is serial", {"small", "--steps", "5", "--threads", "2", "--profile"}},
        {0, "mixed shapes", {"small", "--steps", "5", "--shapes", "mixed"}},
        {0, "within the limit", {"--accuracy", "flight"}},
    };
    require_answers(requests, sizeof requests / sizeof requests[0]);
}
END_TEST

TEST_PROGRAM(a_bad_argument_is_refused_by_name, good_arguments_give_the_table_asked_for)
