#include <sys/wait.h>
#include <unistd.h>

#include "report/cli/choice.h"
#include "report/cli/commands.h"
#include "report/cli/files.h"
#include "report/cli/launch.h"
#include "report/cli/query_options.h"
#include "report/rules/suppressions.h"
#include "report/views/views.h"

enum { EXIT_FINDINGS = 1, EXIT_INCOMPLETE = 3 };
enum { OPTION_FORMAT = 256, OPTION_FAIL_ON, OPTION_SUPPRESSIONS };
enum check_format { AS_TEXT, AS_JSON, AS_CSV, AS_SARIF, AS_SUPPRESSIONS };

struct request {
    const char *output;
    struct sources sources;
    char **command;
    char **skipped_frames;
    enum check_format format;
    enum severity fail_on; /* SEVERITY_COUNT for never */
    GArray *suppressions;
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    struct request *request = state->input;
    g_autoptr(GError) error = NULL;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = (void *)&request->output;
        state->child_inputs[1] = &request->sources;
        state->child_inputs[2] = (void *)&request->skipped_frames;
        return 0;
    case OPTION_FORMAT:
        request->format = (enum check_format)choose(
            state, "--format", argument,
            (const char *[]){"text", "json", "csv", "sarif", "suppressions", NULL});
        return 0;
    case OPTION_FAIL_ON:
        request->fail_on =
            (enum severity)choose(state, "--fail-on", argument,
                                  (const char *[]){"advice", "warning", "error", "never", NULL});
        return 0;
    case OPTION_SUPPRESSIONS:
        if (!suppressions_read(request->suppressions, argument, &error))
            argp_failure(state, EXIT_UNUSABLE, 0, "%s", phrase("%s", error->message));
        return 0;
    case ARGP_KEY_SUCCESS:
        if (request->command && !*request->command)
            argp_error(state, "no program to run");
        if (request->command && request->sources.paths)
            argp_error(state, "give traces, or a program after --, but not both");
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static void write_diagnosis(FILE *out, const struct diagnosis *diagnosis, enum check_format format)
{
    const char *refusal = g_getenv("NO_COLOR");
    bool has_colour =
        isatty(fileno(out)) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    switch (format) {
    case AS_TEXT: write_check_text(out, diagnosis, has_colour); return;
    case AS_JSON: write_check_json(out, diagnosis); return;
    case AS_SARIF: write_sarif(out, diagnosis); return;
    case AS_CSV: write_check_csv(out, diagnosis); break;
    case AS_SUPPRESSIONS: write_suppressions(out, diagnosis); break;
    }
    write_notes(stderr, diagnosis->audit->run, "gputrace: ");
}

static int check(FILE *out, struct run *run, const struct request *request, bool has_failed)
{
    g_autoptr(Audit) audit = audit_run(run, request->skipped_frames);
    g_autoptr(Diagnosis) diagnosis = diagnose(audit, request->suppressions);
    write_diagnosis(out, diagnosis, request->format);
    if (close_output(out, request->output))
        return EXIT_UNUSABLE;
    for (enum severity severity = request->fail_on; severity < SEVERITY_COUNT; severity++)
        if (diagnosis_count(diagnosis, severity))
            return EXIT_FINDINGS;
    return has_failed || !audit->is_complete ? EXIT_INCOMPLETE : 0;
}

static int check_program(struct request *request)
{
    FILE *out = open_output(request->output, stderr);
    if (!out)
        return EXIT_UNUSABLE;
    g_setenv(SETTING_CHECK, "1", true);
    struct launch launch = launch_traced(request->command);
    g_autoptr(Run) run = launch.run;
    if (!run)
        return EXIT_INCOMPLETE;
    use_symbol_folders(run, &request->sources);
    int status = launch.wait_status;
    if (WIFSIGNALED(status))
        run_note(run, "The program was killed: %s.", g_strsignal(WTERMSIG(status)));
    else if (status)
        run_note(run, "The program failed with status %d.", WEXITSTATUS(status));
    if (!run->traces->len) {
        run_note(run, "No trace: " NO_TRACE_FORMAT ".", request->command[0]);
        run->lacks_traces = true;
    }
    return check(out, run, request, status);
}

static int check_traces(struct request *request)
{
    g_autoptr(Run) run = open_traces(&request->sources);
    if (!run)
        return request->sources.has_none ? EXIT_INCOMPLETE : EXIT_UNUSABLE;
    FILE *out = open_output(request->output, stdout);
    return out ? check(out, run, request, false) : EXIT_UNUSABLE;
}

int command_check(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"format", OPTION_FORMAT, "FORMAT", 0,
         "text (the default), json, csv, sarif, or suppressions: lines that would hide these "
         "findings",
         0},
        {"fail-on", OPTION_FAIL_ON, "SEVERITY", 0,
         "Exit with 1 for a finding this grave: error, warning (the default), advice or never", 0},
        {"suppressions", OPTION_SUPPRESSIONS, "FILE", 0,
         "Hide the findings that FILE lists, as lines of a rule and a function; may be repeated",
         0},
        {0}};
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "\n-- PROGRAM [ARGUMENT...]",
        .doc =
            "Says whether the program's own timers are right. Given a program, it records that "
            "first, and answers on stderr.\v" TRACE_HELP
            " The exit status is 1 for a finding, 2 for wrong usage or an unreadable trace, and 3 "
            "if the program failed or its trace is incomplete or missing.",
        .children = (const struct argp_child[]){{.argp = &output_parser},
                                                {.argp = &sources_parser},
                                                {.argp = &skipped_frames_parser},
                                                {.argp = &recording_parser},
                                                {0}},
    };
    g_autoptr(GArray) suppressions = g_array_new(false, false, sizeof(struct suppression));
    struct request request = {.fail_on = SEVERITY_WARNING, .suppressions = suppressions};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            request.command = argv + i + 1;
            argv[argc = i] = NULL;
        }
    }
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    int status = request.command ? check_program(&request) : check_traces(&request);
    g_strfreev(request.skipped_frames);
    return status;
}
