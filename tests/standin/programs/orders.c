/* Each argument is a timed episode: steps of a letter, a stream's digit and an event's digit. */
#include <time.h>
#include <unistd.h>

#include "tests/standin/programs/scenario.h"

enum { STREAMS = 6, EVENTS = 3, FIRST_MADE = 2 };

/* The legacy and the per-thread one; of the rest, the odd ones are not blocking. */
static void *streams[STREAMS] = {NULL, (void *)2}, *events[EVENTS], *graph;

static void do_nothing(void *unused)
{
    (void)unused;
}

static int take_step(char letter, int number, void *event)
{
    void *stream = streams[number];
    switch (letter) {
    case 'k': return launch("kernel", 1, stream);
    case 'g': return cuGraphLaunch(graph, stream);
    case 'c': return cudaMemcpy(NULL, "", 1, 1);
    case 'h': return cudaLaunchHostFunc(stream, do_nothing, NULL);
    case 'r': return cudaEventRecord(event, stream);
    case 'w': return cudaStreamWaitEvent(stream, event, 0);
    case 's': return cudaStreamSynchronize(stream);
    case 'e': return cudaEventSynchronize(event);
    case 'd': return cudaDeviceSynchronize();
    case 'q': return usleep(200), cudaStreamQuery(stream);
    default:
        return cuStreamDestroy_v2(stream) ||
               cudaStreamCreateWithFlags(&streams[number], number % 2);
    }
}

/* Its depth tells each episode's timer from the others. */
__attribute__((noinline)) static void play(char **episodes) // NOLINT(misc-no-recursion)
{
    struct timespec start, stop;
    CHECK(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (const char *step = *episodes; *step; step += 3)
        CHECK(take_step(step[0], step[1] - '0', events[step[2] - '0']));
    clock_gettime(CLOCK_MONOTONIC, &stop);
    if (episodes[1])
        play(episodes + 1);
    printf("%ld\n", stop.tv_nsec - start.tv_nsec);
}

int main(int argc, char **argv)
{
    for (int i = FIRST_MADE; i < STREAMS; i++)
        CHECK(cudaStreamCreateWithFlags(&streams[i], i % 2));
    for (int i = 0; i < EVENTS; i++)
        CHECK(cudaEventCreateWithFlags(&events[i], 0));
    void *captured;
    CHECK(cudaStreamBeginCapture(streams[FIRST_MADE], 0));
    CHECK(launch("kernel", 1, streams[FIRST_MADE]));
    CHECK(cudaStreamEndCapture(streams[FIRST_MADE], &captured));
    CHECK(cuGraphInstantiateWithFlags(&graph, captured, 0));
    if (argc > 1)
        play(argv + 1);
    return 0;
}
