// Runs a pass of a workload whenever the benchmark asks, so that passes under different tools can
// take turns. training.py speaks the same lines.
#pragma once

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <string>

template <typename Work> double seconds_of(Work work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Processors differ by more than gputrace adds. Only this thread is bound, and only meanwhile.
template <typename Work> double on_processor(int processor, Work work)
{
    cpu_set_t all, one;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&one);
    CPU_SET(processor, &one);
    sched_setaffinity(0, sizeof one, &one);
    const double result = work();
    sched_setaffinity(0, sizeof all, &all);
    return result;
}

// A request is a workload and a processor. An answer is seconds, peak kilobytes and the pid.
template <typename Pass> void serve(Pass pass)
{
    std::ifstream requests("requests");
    std::ofstream answers("answers");
    std::string workload;
    for (int processor; requests >> workload >> processor;) {
        const double seconds = pass(workload, processor);
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        answers << seconds << ' ' << usage.ru_maxrss << ' ' << getpid() << std::endl;
    }
}
