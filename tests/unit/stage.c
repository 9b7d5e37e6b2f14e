#include "tests/unit/stage.h"

#include <check.h>
#include <inttypes.h>

#include "lib/base/text.h"
#include "server/jobs/describe.h"
#include "server/sim/policies.h"
#include "server/sim/submitter.h"

#define assert_no_error(error) ck_assert_pstr_eq((error) ? (error)->message : NULL, NULL)

static int64_t run_time_s(void *stage, const struct job *job)
{
    return g_array_index(((struct stage *)stage)->run_times_s, int64_t, job->key.number);
}

static void on_start(void *context, const struct job *job)
{
    struct stage *stage = context;
    int64_t start_s = world_seconds(&stage->server->world) - STAGE_ORIGIN_S;

    g_array_index(stage->starts_s, int64_t, job->key.number) = start_s;
    g_string_append_printf(stage->log, "%s%" PRIu64 "@%" PRId64, stage->log->len ? " " : "",
                           job->key.number, start_s);
}

static gboolean raise_node(void *name, void *node, void *rehearsal)
{
    rehearsal_raise_node(rehearsal, node);
    return FALSE;
}

void stage_open(struct stage *stage, const char *settings)
{
    g_autoptr(Script) script = script_new();
    g_autoptr(GError) error = NULL;

    *stage = (struct stage){.run_times_s = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                            .starts_s = g_array_new(FALSE, FALSE, sizeof(int64_t)),
                            .log = g_string_new(NULL)};
    if (script_add_text(script, "test", settings, &error))
        stage->server = setup_server(&(struct setup){.config = script}, POLICY_OF_CONFIG,
                                     STAGE_ORIGIN_S * 1000, &error);
    assert_no_error(error);
    stage->rehearsal = rehearsal_new(&stage->server->jobs,
                                     &(struct rehearsal_cast){run_time_s, on_start, NULL, stage});
    g_tree_foreach(stage->server->nodes.by_name, raise_node, stage->rehearsal);
    rehearsal_settle(stage->rehearsal);
}

void stage_close(struct stage *stage)
{
    rehearsal_free(stage->rehearsal);
    server_free(stage->server);
    g_array_unref(stage->run_times_s);
    g_array_unref(stage->starts_s);
    g_string_free(stage->log, TRUE);
    *stage = (struct stage){0};
}

void stage_qmgr(struct stage *stage, const char *settings)
{
    g_autoptr(Script) script = script_new();
    g_autoptr(GError) error = NULL;

    if (script_add_text(script, "test", settings, &error))
        script_run(script, stage->server, &error);
    assert_no_error(error);
    rehearsal_settle(stage->rehearsal);
}

bool stage_try(struct stage *stage, const char *user, int64_t run_s, const char *wishes)
{
    g_auto(GStrv) words = text_words(wishes);
    struct trace_job traced = {.user = user, .group = "staff"};

    for (char **word = words; *word; word++) {
        char *value = strchr(*word, '=');

        *value++ = '\0';

        g_autofree char *name = g_strconcat(
            attribute_find(&job_attributes, *word) ? "" : "Resource_List.", *word, NULL);

        if (text_equal(*word, "queue"))
            traced.queue = value;
        else
            attrs_set(&traced.wishes, name, value);
    }

    bool is_taken = submit_traced(stage->server, &traced, false, NULL) != NULL;

    attrs_clear(&traced.wishes);
    if (is_taken) {
        g_array_append_val(stage->run_times_s, run_s);
        g_array_append_vals(stage->starts_s, &(int64_t){-1}, 1);
        rehearsal_settle(stage->rehearsal);
    }
    return is_taken;
}

void stage_submit(struct stage *stage, const char *user, int64_t run_s, const char *wishes)
{
    ck_assert_msg(stage_try(stage, user, run_s, wishes), "%s is refused", wishes);
}

void stage_play(struct stage *stage, int64_t until_s)
{
    while (rehearsal_step(stage->rehearsal, (STAGE_ORIGIN_S + until_s) * 1000))
        continue;
}

struct job *stage_job(struct stage *stage, uint64_t number)
{
    return jobs_by_key(&stage->server->jobs, (struct job_key){number});
}

char *stage_read(struct stage *stage, uint64_t number, const char *names)
{
    const struct job *job = stage_job(stage, number);
    g_auto(GStrv) words = text_words(names);
    g_auto(Attrs) all = attrs_copy(&job->attributes);

    job_describe(&stage->server->jobs, job, true, &all);
    job_describe_plan(&stage->server->jobs, job,
                      ASPECT_PRIORITY | ASPECT_CLAIM | ASPECT_REASON | ASPECT_REMEDY, &all);
    for (char **word = words; *word; word++) {
        g_autofree char *name = *word;

        *word = g_strdup(attrs_get(&all, name) ?: "-");
    }
    return g_strjoinv(" ", words);
}
