#include "interpose/record/options.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "interpose/real/notice.h"

#define DEFAULT_MAX_SIZE (UINT64_C(16) << 30)

static struct options options = {.clock = DEVICE_CLOCK_AUTO, .max_size = DEFAULT_MAX_SIZE};

static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static bool is_switched_on(const char *name)
{
    return setting(name) && strcmp(setting(name), "0") != 0;
}

static const char *kept(const char *text)
{
    return text ? strdup(text) : NULL;
}

static void read_options(void)
{
    const char *clock = setting(SETTING_CLOCK), *size = setting(SETTING_MAX_SIZE);
    options.directory = getcwd(NULL, 0);
    options.output = kept(setting(SETTING_OUTPUT));
    options.run = kept(setting(SETTING_RUN));
    options.quiet = is_switched_on(SETTING_QUIET);
    options.check = is_switched_on(SETTING_CHECK);
    if (clock && !parse_device_clock(clock, &options.clock))
        options.bad_clock = kept(clock);
    if (size && !parse_size(size, &options.max_size))
        options.bad_size = kept(size);
}

const struct options *options_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_options);
    return &options;
}

void options_complain(void)
{
    if (options.bad_clock)
        notice("ignoring " SETTING_CLOCK "=%s: expected " CLOCK_SYNTAX, options.bad_clock);
    if (options.bad_size)
        notice("ignoring " SETTING_MAX_SIZE "=%s: expected " SIZE_SYNTAX, options.bad_size);
}
