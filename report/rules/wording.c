#include "report/rules/wording.h"

#include <inttypes.h>
#include <math.h>

#include "report/model/shape_text.h"
#include "report/model/units.h"
#include "report/read/demangle.h"
#include "report/read/source_text.h"
#include "schema/modules.h"

struct place timer_place(const struct timer *timer, const struct trail *trail)
{
    return (struct place){NULL, trail, trail_site(trail, timer->parting)};
}

struct place origin_place(const struct audit *audit, struct origin origin, const char *kernel)
{
    const struct trail *trail = trail_of_call(audit->trails, origin, kernel);
    return (struct place){NULL, trail, trail_site(trail, NO_PARTING)};
}

void finding_start(struct finding *finding, struct place place, const struct flaw *flaw)
{
    finding->place = place;
    finding->count = flaw->count;
    finding->measured = flaw->measured / (double)flaw->count;
    finding->actual = flaw->actual / (double)flaw->count;
}

void finding_admit_doubt(struct finding *finding, const struct timer *timer)
{
    if (timer->doubt)
        finding->severity = SEVERITY_ADVICE;
    if (timer->doubt == DOUBT_PURPOSE)
        finding_add_detail(finding,
                           "the wait is timed too, so this is fine if it is to time the host");
    else if (timer->is_guess)
        finding_add_detail(finding, "this assumes that the program subtracts these two reads");
}

const char *finding_name_work(struct finding *finding, const struct audit *audit,
                              const struct work_note *work)
{
    g_autofree char *shape = work->kernel ? g_strdup("") : shape_text(&work->shape);
    bool is_numbered = g_ascii_isdigit(*work->stream);
    return phrase("%s%s%s at %s, %s%s%s", work->kernel ? readable_name(work->kernel) : work->name,
                  *shape ? " " : "", shape,
                  finding_relate(finding, "work", origin_place(audit, work->origin, work->kernel)),
                  is_numbered ? "stream " : "", work->stream, is_numbered ? "" : " stream");
}

const char *time_text(double nanoseconds)
{
    return isnan(nanoseconds) ? "an unknown time" : phrase("%s", label_duration(nanoseconds).text);
}

const char *ratio_text(double larger, double smaller)
{
    double ratio = larger / smaller;
    return isfinite(ratio) && ratio >= 1.5 ? phrase(" (%.*fx)", ratio < 10, ratio) : "";
}

enum language language_of(const struct site *site)
{
    const char *file = site->location.file;
    if (file && !site->module)
        return LANGUAGE_PYTHON;
    return is_fortran_file(file) ? LANGUAGE_FORTRAN : LANGUAGE_C;
}

const char *line_text(const struct site *site)
{
    return site->location.file ? phrase("line %" PRIu64, site->location.line) : "this call";
}

static const char *wait_in_python(const struct work_note *work)
{
    static const char *const waits[][2] = {
        {"*/torch/* ", "call torch.cuda.synchronize()"},
        {"*/cupy*/* ", "call cupy.cuda.Device().synchronize()"},
        {"*/jax*/* ", "call jax.block_until_ready() on the results"},
        {"*/numba*/* ", "call numba.cuda.synchronize()"}};
    for (const struct frame *frame = work->origin.frame; frame; frame = frame->caller)
        for (size_t i = 0; frame->module && i < G_N_ELEMENTS(waits); i++)
            if (path_is_among(frame->module->path, waits[i][0]))
                return waits[i][1];
    return "synchronise the device";
}

const char *wait_advice(const struct site *site, const struct work_note *work)
{
    enum language language = language_of(site);
    if (language == LANGUAGE_PYTHON)
        return wait_in_python(work);
    if (library_is_magma(work->library) && language == LANGUAGE_C)
        return "call magma_queue_sync() on that work's queue, or cudaDeviceSynchronize(),";
    return language == LANGUAGE_FORTRAN ? "add istat = cudaDeviceSynchronize()"
                                        : "call cudaDeviceSynchronize()";
}
