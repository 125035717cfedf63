/* Turns finished timings into records, without waiting for any. For the collector thread alone. */
#pragma once

#include "interpose/real/driver.h"

/* Whether there was anything to look at. */
bool harvest_finished(const struct driver *driver);

/* Destroys all our events and streams; unfinished timings are lost. */
void harvest_release_all(const struct driver *driver);
