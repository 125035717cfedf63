// A comment gives the finding at its line; after "blind", the one when the source is not at hand.
#include <atomic>
#include <ctime>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <thread>
#include <unistd.h>

#include "tests/timers/device.h"

static double now()
{
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

static void compute_on_host()
{
    usleep(SHORT);
}

static void no_wait()
{
    timeval t0{}, t1{};
    gettimeofday(&t0, nullptr);
    work(LONG);
    MEND(cudaDeviceSynchronize());
    gettimeofday(&t1, nullptr); // warning timer-misses-work
    show(double(t1.tv_sec - t0.tv_sec) + 1e-6 * double(t1.tv_usec - t0.tv_usec));
}

static void wrong_stream()
{
    const auto begin = std::chrono::steady_clock::now();
    work(SHORT, left);
    work(LONG, right);
    CHECK(cudaStreamSynchronize(left));
    MEND(cudaStreamSynchronize(right));
    const auto end = std::chrono::steady_clock::now(); // warning timer-misses-work
    show(std::chrono::duration<double>(end - begin).count());
}

static void copy_on_default_stream()
{
    const double start = now();
    work(LONG, left);
    upload();
    MEND(cudaStreamSynchronize(left));
    show(now() - start); // warning timer-misses-work
}

static void event_before_work()
{
    cudaEvent_t done;
    CHECK(cudaEventCreateWithFlags(&done, WITHOUT_TIMING));
    const double start = now();
    work(SHORT, left);
    CHECK(cudaEventRecord(done, left));
    work(LONG, left);
    MEND(cudaEventRecord(done, left));
    CHECK(cudaEventSynchronize(done));
    show(now() - start); // warning timer-misses-work
}

static void failed_query()
{
    const double start = now();
    work(LONG, left);
    while (cudaStreamQuery(left) && is_mended)
        continue;
    show(now() - start); // warning timer-misses-work
}

static void in_a_loop()
{
    for (int i = 0; i < 5; i++) {
        const double start = now();
        work(LONG);
        MEND(cudaDeviceSynchronize());
        show(now() - start); // warning timer-misses-work
    }
}

static void saved_by_free()
{
    const double start = now();
    work(LONG);
    MEND(cudaDeviceSynchronize());
    CHECK(cudaFree(memory));
    show(now() - start); // advice timer-misses-work
}

static void laps()
{
    const double t0 = now();
    upload();
    const double t1 = now();
    work(LONG);
    MEND(cudaDeviceSynchronize());
    const double t2 = now(); // warning timer-misses-work, warning timer-includes-earlier-work
    work(SHORT);
    upload();
    const double t3 = now();
    use(t1 - t0);
    show(t2 - t1);
    use(t3 - t2);
}

static void laps_in_a_loop()
{
    double last = now();
    for (int i = 0; i < 4; i++) {
        work(LONG);
        MEND(cudaDeviceSynchronize());
        const double time = now(); // warning timer-misses-work
        use(time - last);
        last = time;
    }
}

static void inner_of_two()
{
    const double outer = now();
    const double inner = now();
    work(LONG);
    MEND(cudaDeviceSynchronize());
    show(now() - inner); // warning timer-misses-work
    CHECK(cudaDeviceSynchronize());
    use(now() - outer);
}

static void warm_up_without_wait()
{
    work(LONG);
    MEND(cudaDeviceSynchronize());
    const double start = now(); // warning timer-includes-earlier-work
    work(LONG / 2);
    CHECK(cudaDeviceSynchronize());
    show(now() - start);
}

static void helper_threads()
{
    const double start = now();
    std::thread([] { work(LONG, left); }).join();
    MEND(cudaDeviceSynchronize());
    show(now() - start); // warning timer-misses-work
}

class Stopwatch
{
    double started = 0;

  public:
    void start()
    {
        started = now();
    }
    [[nodiscard]] double stop() const
    {
        return now() - started;
    }
};

static void overlapping_objects()
{
    Stopwatch first, second;
    first.start();
    compute_on_host();
    second.start();
    work(LONG);
    MEND(cudaDeviceSynchronize());
    show(second.stop()); // warning timer-misses-work
    upload();
    use(first.stop());
}

class Scoped
{
    const double started;

  public:
    Scoped() : started(now())
    {
    }
    ~Scoped()
    {
        show(now() - started);
    }
};

static void scoped()
{
    const Scoped timer;
    work(LONG);
    MEND(cudaDeviceSynchronize());
} // warning timer-misses-work

#define TIMED(statements)                                                                          \
    do {                                                                                           \
        const double before = now();                                                               \
        statements;                                                                                \
        show(now() - before);                                                                      \
    } while (0)

static void in_a_macro()
{
    TIMED(work(LONG); MEND(cudaDeviceSynchronize())); // warning timer-misses-work
}

static void cpu_clock()
{
    const double start = is_mended ? now() : 0;
    const clock_t ticks = clock();
    work(SHORT);
    usleep(LONG);
    CHECK(cudaDeviceSynchronize());
    use(double(clock() - ticks) / CLOCKS_PER_SEC); // warning timer-cpu-clock
    if (is_mended)
        show(now() - start);
}

// The rest are right.

static void other_clocks()
{
    timespec first{}, second{};
    rusage before{}, after{};
    tms earlier{}, later{};
    const time_t seconds = time(nullptr);
    CHECK(!timespec_get(&first, TIME_UTC));
    getrusage(RUSAGE_SELF, &before);
    times(&earlier);
    work(LONG);
    CHECK(cudaDeviceSynchronize());
    times(&later);
    getrusage(RUSAGE_SELF, &after);
    CHECK(!timespec_get(&second, TIME_UTC));
    use(double(time(nullptr) - seconds + second.tv_sec - first.tv_sec));
    use(double(after.ru_utime.tv_sec - before.ru_utime.tv_sec + later.tms_utime -
               earlier.tms_utime));
}

static void host_beside_device()
{
    work(LONG);
    const double start = now();
    compute_on_host();
    use(now() - start);
}

static void host_beside_device_within_total()
{
    const double total = now();
    work(LONG);
    const double host = now(); // blind advice timer-misses-work
    compute_on_host();
    use(now() - host); // blind advice timer-includes-earlier-work
    CHECK(cudaDeviceSynchronize());
    use(now() - total);
}

static void untimed_work_between_timers()
{
    double start = now();
    work(SHORT);
    CHECK(cudaDeviceSynchronize());
    use(now() - start);
    work(LONG);
    start = now(); // blind advice timer-misses-work
    compute_on_host();
    use(now() - start);
}

static void untimed_work_after_each_round()
{
    for (int i = 0; i < 3; i++) {
        const double start = now();
        work(SHORT, left);
        CHECK(cudaStreamSynchronize(left));
        use(now() - start);
        work(SHORT, right);
    }
}

static void launch_and_total()
{
    const double start = now();
    work(LONG);
    const double t1 = now(); // advice timer-misses-work, blind advice timer-includes-earlier-work
    CHECK(cudaDeviceSynchronize());
    const double finished = now();
    use(t1 - start);
    use(finished - start);
}

static void until_a_deadline()
{
    const double start = now();
    while (now() - start < 0.002) { // blind advice timer-misses-work
        work(SHORT);
        usleep(100);
    }
    CHECK(cudaDeviceSynchronize());
    use(now() - start);
}

static void joined_by_event()
{
    cudaEvent_t done;
    CHECK(cudaEventCreateWithFlags(&done, WITHOUT_TIMING));
    const double start = now();
    work(LONG, left);
    CHECK(cudaEventRecord(done, left));
    CHECK(cudaStreamWaitEvent(right, done, 0));
    CHECK(cudaEventRecord(done, left));
    CHECK(cudaStreamSynchronize(right));
    use(now() - start);
}

static void signalled_by_host_function()
{
    static std::atomic<bool> is_done;
    const double start = now();
    work(SHORT, left);
    CHECK(cudaLaunchHostFunc(
        left, [](void *) { is_done = true; }, nullptr));
    while (!is_done)
        continue;
    use(now() - start);
}

static void stamp(const char *text)
{
    timeval time{};
    tm date{};
    gettimeofday(&time, nullptr);
    (void)fprintf(stderr, "%d %s\n", localtime_r(&time.tv_sec, &date)->tm_year, text);
}

static void dates()
{
    timeval t0{}, t1{};
    gettimeofday(&t0, nullptr);
    stamp("issuing");
    work(LONG);
    stamp("issued");
    CHECK(cudaDeviceSynchronize());
    gettimeofday(&t1, nullptr);
    use(double(t1.tv_sec - t0.tv_sec));
}

static void each_thread_its_own()
{
    const auto time_on = [](cudaStream_t stream, unsigned length) {
        for (int i = 0; i < 3; i++) {
            const double start = now();
            work(length, stream);
            CHECK(cudaStreamSynchronize(stream));
            use(now() - start);
        }
    };
    std::thread other(time_on, left, LONG);
    time_on(right, SHORT);
    other.join();
}

int main(int argc, char **argv)
{
    return play(argc, argv,
                {SCENARIO(no_wait),
                 SCENARIO(wrong_stream),
                 SCENARIO(copy_on_default_stream),
                 SCENARIO(event_before_work),
                 SCENARIO(failed_query),
                 SCENARIO(in_a_loop),
                 SCENARIO(saved_by_free),
                 SCENARIO(laps),
                 SCENARIO(laps_in_a_loop),
                 SCENARIO(inner_of_two),
                 SCENARIO(warm_up_without_wait),
                 SCENARIO(helper_threads),
                 SCENARIO(overlapping_objects),
                 SCENARIO(scoped),
                 SCENARIO(in_a_macro),
                 SCENARIO(cpu_clock),
                 SCENARIO(other_clocks),
                 SCENARIO(host_beside_device),
                 SCENARIO(host_beside_device_within_total),
                 SCENARIO(untimed_work_between_timers),
                 SCENARIO(untimed_work_after_each_round),
                 SCENARIO(launch_and_total),
                 SCENARIO(until_a_deadline),
                 SCENARIO(joined_by_event),
                 SCENARIO(signalled_by_host_function),
                 SCENARIO(dates),
                 SCENARIO(each_thread_its_own)});
}
