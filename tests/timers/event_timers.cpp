// A comment gives the finding at its line.
#include <unistd.h>

#include "tests/timers/device.h"

static float milliseconds;

struct Events {
    cudaEvent_t start{}, stop{};
    explicit Events(unsigned flags = 0)
    {
        CHECK(cudaEventCreateWithFlags(&start, flags));
        CHECK(cudaEventCreateWithFlags(&stop, flags));
    }
    void enclose(unsigned length, cudaStream_t stream) const
    {
        CHECK(cudaEventRecord(start, stream));
        work(length, stream);
        CHECK(cudaEventRecord(stop, stream));
    }
};

static void unrecorded()
{
    const Events events;
    MEND(cudaEventRecord(events.start, left));
    work(LONG, left);
    CHECK(cudaEventRecord(events.stop, left));
    CHECK(cudaEventSynchronize(events.stop));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

static void without_timing()
{
    const Events events(is_mended ? 0 : WITHOUT_TIMING);
    events.enclose(SHORT, left);
    CHECK(cudaEventSynchronize(events.stop));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

static void unfinished()
{
    const Events events;
    events.enclose(LONG, left);
    MEND(cudaEventSynchronize(events.stop));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
    show(milliseconds / 1e3);
}

static void finished_by_luck()
{
    const Events events;
    events.enclose(SHORT, left);
    CHECK(cudaEventSynchronize(is_mended ? events.stop : events.start));
    usleep(LONG);
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

static void on_another_stream()
{
    const Events events;
    CHECK(cudaEventRecord(events.start, is_mended ? left : nullptr));
    work(LONG, left);
    CHECK(cudaEventRecord(events.stop, is_mended ? left : nullptr));
    CHECK(cudaDeviceSynchronize());
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
    show(milliseconds / 1e3);
}

static void one_stream_of_two()
{
    const Events events, join(WITHOUT_TIMING);
    CHECK(cudaEventRecord(events.start, left));
    work(SHORT, left);
    work(LONG, right);
    MEND(cudaEventRecord(join.stop, right));
    MEND(cudaStreamWaitEvent(left, join.stop, 0));
    CHECK(cudaEventRecord(events.stop, left));
    CHECK(cudaDeviceSynchronize());
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
    show(milliseconds / 1e3);
}

static void stale_stop()
{
    const Events events;
    events.enclose(SHORT, left);
    CHECK(cudaEventRecord(events.start, left));
    work(SHORT, left);
    MEND(cudaEventRecord(events.stop, left));
    CHECK(cudaStreamSynchronize(left));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

// The rest are right.

static void reused()
{
    const Events events;
    for (int i = 0; i < 4; i++) {
        events.enclose(SHORT, left);
        CHECK(cudaEventSynchronize(events.stop));
        CHECK(cudaEventElapsedTime(&milliseconds, events.start, events.stop));
    }
}

static void around_a_sleep()
{
    const Events events;
    CHECK(cudaEventRecord(events.start, nullptr));
    usleep(SHORT);
    CHECK(cudaEventRecord(events.stop, nullptr));
    CHECK(cudaEventSynchronize(events.stop));
    CHECK(cudaEventElapsedTime(&milliseconds, events.start, events.stop));
}

static void polled()
{
    const Events events;
    events.enclose(SHORT, left);
    while (cudaEventElapsedTime(&milliseconds, events.start, events.stop))
        continue;
    events.enclose(SHORT, left);
    while (cudaEventQuery(events.stop))
        continue;
    CHECK(cudaEventElapsedTime(&milliseconds, events.start, events.stop));
}

static void each_stream_its_own()
{
    const Events first, second;
    CHECK(cudaEventRecord(first.start, left));
    CHECK(cudaEventRecord(second.start, right));
    work(LONG, left);
    work(LONG, right);
    CHECK(cudaEventRecord(first.stop, left));
    CHECK(cudaEventRecord(second.stop, right));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaEventElapsedTime(&milliseconds, first.start, first.stop));
    CHECK(cudaEventElapsedTime(&milliseconds, second.start, second.stop));
}

int main(int argc, char **argv)
{
    return play(argc, argv,
                {SCENARIO(unrecorded), SCENARIO(without_timing), SCENARIO(unfinished),
                 SCENARIO(finished_by_luck), SCENARIO(on_another_stream),
                 SCENARIO(one_stream_of_two), SCENARIO(stale_stop), SCENARIO(reused),
                 SCENARIO(around_a_sleep), SCENARIO(polled), SCENARIO(each_stream_its_own)});
}
