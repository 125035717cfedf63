/* The thread that reads device times, so that the program's threads never wait for one. */
#pragma once

#include <stdbool.h>

/* Starts it on first use. False while no new work should be timed. */
bool collector_is_ready(void);

/* Has it look for results now, without waiting for that. */
void collector_wake(void);

/* Stop and restart the timing of new work. They nest. */
void collector_suspend(void);
void collector_resume(void);

/* Before a context may end, while suspended: collects what finishes within two seconds, then gives
 * up every event and stream. */
void collector_drain(void);

/* Collects what has finished, without waiting for the rest. Safe in a signal handler. */
void collector_catch_up(void);

void collector_restart_in_child(void);
