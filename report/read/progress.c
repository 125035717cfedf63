#include "report/read/progress.h"

#include <stdio.h>
#include <unistd.h>

enum { FEWEST_CHUNKS = 1024 };

static struct {
    uint64_t total; /* 0 while nothing is shown */
    uint64_t done;
    uint64_t percent;
} progress;

void progress_start(uint64_t chunks)
{
    progress.total = chunks >= FEWEST_CHUNKS && isatty(STDERR_FILENO) ? chunks : 0;
    progress.done = progress.percent = 0;
}

void progress_advance(void)
{
    uint64_t percent = progress.total ? 100 * ++progress.done / progress.total : 0;
    if (percent > progress.percent && percent < 100)
        (void)fprintf(stderr, "\rgputrace: reading %2d%%", (int)(progress.percent = percent));
}

void progress_stop(void)
{
    if (progress.percent)
        (void)fputs("\r\033[K", stderr);
    progress_start(0);
}
