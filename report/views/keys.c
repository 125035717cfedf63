#include "report/views/keys.h"

#include <math.h>

#define STATISTICS(figure, stem)                                                                   \
    [figure] = stem "_ns", stem "_mean_ns", stem "_median_ns", stem "_p99_ns", stem "_max_ns"

const char *const figure_keys[FIGURE_COUNT] = {
    [FIGURE_CALLS] = "count",
    [FIGURE_FAILED] = "failed",
    [FIGURE_UNFINISHED] = "unfinished",
    [FIGURE_CAPTURED] = "captured",
    [FIGURE_REPLAYED] = "replayed",
    STATISTICS(FIGURE_HOST, "host"),
    STATISTICS(FIGURE_OWN_HOST, "own_host"),
    STATISTICS(FIGURE_DEVICE, "device"),
    STATISTICS(FIGURE_OWN_DEVICE, "own_device"),
    [FIGURE_DEVICE_ERROR] = "device_error_ns",
    [FIGURE_UPPER_BOUND] = "upper_bound_ns",
    [FIGURE_FIRST_USE] = "first_use_ns",
    [FIGURE_STEADY_HOST] = "steady_host_mean_ns",
    [FIGURE_SAMPLED] = "sampled",
    [FIGURE_KERNELS] = "kernels",
    [FIGURE_COPIES] = "copies",
    [FIGURE_MEMSETS] = "memsets",
    [FIGURE_GRAPH_LAUNCHES] = "graph_launches",
    [FIGURE_UNTIMED] = "untimed",
    [FIGURE_FLOPS] = "flops",
    [FIGURE_BYTES] = "bytes",
    [FIGURE_GFLOP_RATE] = "gflop_per_s",
    [FIGURE_GB_RATE] = "gb_per_s",
    [FIGURE_FLOP_PEAK_SHARE] = "flop_peak_share",
    [FIGURE_BYTE_PEAK_SHARE] = "bandwidth_peak_share",
    [FIGURE_PEAK_SHARE] = "peak_share",
    [FIGURE_WALL_SHARE] = "run_share",
};

bool figure_is_time(enum figure figure)
{
    return g_str_has_suffix(figure_keys[figure], "_ns");
}

struct label figure_literal(enum figure figure, double value)
{
    struct label label = {""};
    if (!isfinite(value))
        return label;
    if (figure == FIGURE_SAMPLED)
        g_strlcpy(label.text, value != 0 ? "true" : "false", sizeof label.text);
    else if (figure < FIGURE_GFLOP_RATE && fabs(value) < 1e18)
        return label_integer(llround(value));
    else
        g_ascii_formatd(label.text, sizeof label.text,
                        figure < FIGURE_GFLOP_RATE ? "%.17g" : "%.6g", value);
    return label;
}
