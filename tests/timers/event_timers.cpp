// A comment gives the finding at its line.
#include <unistd.h>

#include "tests/timers/device.h"

static float milliseconds;

struct Events {
    cudaEvent_t start, stop;
};

static Events make_events(unsigned flags = 0)
{
    Events events{};
    CHECK(cudaEventCreateWithFlags(&events.start, flags));
    CHECK(cudaEventCreateWithFlags(&events.stop, flags));
    return events;
}

static void enclose(const Events &events, unsigned length, cudaStream_t stream)
{
    CHECK(cudaEventRecord(events.start, stream));
    work(length, stream);
    CHECK(cudaEventRecord(events.stop, stream));
}

static void unrecorded()
{
    const Events events = make_events();
    MEND(cudaEventRecord(events.start, left));
    work(LONG, left);
    CHECK(cudaEventRecord(events.stop, left));
    CHECK(cudaEventSynchronize(events.stop));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

static void without_timing()
{
    const Events events = make_events(is_mended ? 0 : WITHOUT_TIMING);
    enclose(events, SHORT, left);
    CHECK(cudaEventSynchronize(events.stop));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

static void unfinished()
{
    const Events events = make_events();
    enclose(events, LONG, left);
    MEND(cudaEventSynchronize(events.stop));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
    show(milliseconds / 1e3);
}

static void finished_by_luck()
{
    const Events events = make_events();
    enclose(events, SHORT, left);
    CHECK(cudaEventSynchronize(is_mended ? events.stop : events.start));
    usleep(LONG);
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

static void on_another_stream()
{
    const Events events = make_events();
    CHECK(cudaEventRecord(events.start, is_mended ? left : nullptr));
    work(LONG, left);
    CHECK(cudaEventRecord(events.stop, is_mended ? left : nullptr));
    CHECK(cudaDeviceSynchronize());
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
    show(milliseconds / 1e3);
}

static void one_stream_of_two()
{
    const Events events = make_events(), join = make_events(WITHOUT_TIMING);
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
    const Events events = make_events();
    enclose(events, SHORT, left);
    CHECK(cudaEventRecord(events.start, left));
    work(SHORT, left);
    MEND(cudaEventRecord(events.stop, left));
    CHECK(cudaStreamSynchronize(left));
    cudaEventElapsedTime(&milliseconds, events.start, events.stop); // error event-misuse
}

// The rest are right.

static void reused()
{
    const Events events = make_events();
    for (int i = 0; i < 4; i++) {
        enclose(events, SHORT, left);
        CHECK(cudaEventSynchronize(events.stop));
        CHECK(cudaEventElapsedTime(&milliseconds, events.start, events.stop));
    }
}

static void around_a_sleep()
{
    const Events events = make_events();
    CHECK(cudaEventRecord(events.start, nullptr));
    usleep(SHORT);
    CHECK(cudaEventRecord(events.stop, nullptr));
    CHECK(cudaEventSynchronize(events.stop));
    CHECK(cudaEventElapsedTime(&milliseconds, events.start, events.stop));
}

static void polled()
{
    const Events events = make_events();
    enclose(events, SHORT, left);
    while (cudaEventElapsedTime(&milliseconds, events.start, events.stop))
        continue;
    enclose(events, SHORT, left);
    while (cudaEventQuery(events.stop))
        continue;
    CHECK(cudaEventElapsedTime(&milliseconds, events.start, events.stop));
}

static void each_stream_its_own()
{
    const Events first = make_events(), second = make_events();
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
