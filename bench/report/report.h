// The forms that results are given in: tables and JSON on standard output, and charts in files.
#pragma once
#include "bench/accuracy.h"
#include "bench/race.h"

typedef struct results {
    race races[MAX_CHOICES]; // one for each choice
    race scaling[SCALING_RACES];
    int32_t scaling_count;
    case_error errors[MAX_CHOICES][MAX_ENGINES]; // by choice and engine
} results;

// table.c. Rows are printed as they are measured.
void print_list(const options *chosen);
void print_builds(const options *chosen);
void print_race_heading(const options *chosen);
void print_race(const race *run);
void print_race_summary(const options *chosen, const results *measured);
void print_accuracy(const options *chosen, const results *measured);

// json.c
void print_json_list(const options *chosen);
void print_json(const options *chosen, const results *measured);

// charts.c. Each says what went wrong on standard error before it returns false.
bool prepare_chart_folder(const char *folder);
bool write_charts(const options *chosen, const results *measured);
