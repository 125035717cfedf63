/* Runs a program with the preload. */
#pragma once

#include <argp.h>

#include "report/read/run.h"

/* The flags that steer a recording. They are put into our environment, for the program. */
extern const struct argp recording_parser;

#define NO_TRACE_FORMAT "%s made no cuBLAS, CUDA or MAGMA call that could be recorded"

struct launch {
    int wait_status;
    struct run *run; /* its traces, perhaps none; NULL if it could not be started */
};

struct launch launch_traced(char **command);

/* Ends as the program did: by its signal, or else with the status that this returns. */
int launch_exit_status(const struct launch *launch);
