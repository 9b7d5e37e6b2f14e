#include "server/sim/figures.h"

#include <math.h>

#define SLOWDOWN_BOUND_S 10

double passage_bounded_slowdown(const struct passage *passage)
{
    return fmax(1, passage_flow(passage) / fmax((double)passage->job->run_s, SLOWDOWN_BOUND_S));
}

static void add_sample(double sample, double *sum, double *max)
{
    *sum += sample;
    *max = fmax(*max, sample);
}

/* Other jobs' turns, suspensions and lost runs all count as waiting. */
struct figures figures_of(const struct replay *replay)
{
    guint count = replay->passages->len;
    struct figures figures = {0};
    double first_s = INFINITY;
    double last_s = 0;
    double cpu_seconds = 0;

    if (!count)
        return figures;
    for (guint i = 0; i < count; i++) {
        const struct passage *passage = replay_passage(replay, i);
        double run_s = (double)passage->job->run_s;

        add_sample(passage_flow(passage) - run_s, &figures.mean_wait, &figures.max_wait);
        add_sample(passage_flow(passage), &figures.mean_flow, &figures.max_flow);
        add_sample(passage_bounded_slowdown(passage), &figures.mean_bounded_slowdown,
                   &figures.max_bounded_slowdown);
        first_s = fmin(first_s, (double)passage->job->submit_s);
        last_s = fmax(last_s, passage->end_s);
        cpu_seconds += run_s * (double)passage->cpus;
    }
    figures.mean_wait /= count;
    figures.mean_flow /= count;
    figures.mean_bounded_slowdown /= count;
    figures.makespan = last_s - first_s;
    figures.utilization = cpu_seconds / figures.makespan / (double)replay->cpus;
    return figures;
}
