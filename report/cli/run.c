#include "report/cli/commands.h"
#include "report/cli/launch.h"
#include "report/cli/presentation.h"

struct request {
    struct presentation *presentation;
    char **command;
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    struct request *request = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = request->presentation; return 0;
    case ARGP_KEY_NO_ARGS: argp_error(state, "no program to run"); return EINVAL;
    case ARGP_KEY_ARG:
        request->command = &state->argv[state->next - 1];
        state->next = state->argc;
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

int command_run(int argc, char **argv)
{
    const struct argp parser = {
        .parser = parse,
        .args_doc = "-- PROGRAM [ARGUMENT...]",
        .doc = "Records a program, prints its summary on stderr, and exits as the program did.",
        .children = (const struct argp_child[]){{.argp = &presentation_parser},
                                                {.argp = &recording_parser},
                                                {0}},
    };
    g_auto(Presentation) presentation = {0};
    struct request request = {.presentation = &presentation};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &request);

    const char *output = presentation.output;
    FILE *out = open_output(output, stderr);
    if (!out)
        return EXIT_UNUSABLE;
    struct launch launch = launch_traced(request.command);
    g_autoptr(Run) run = launch.run;
    if (run && run->traces->len)
        present(out, run, &presentation);
    else if (run)
        complain("no trace: " NO_TRACE_FORMAT, request.command[0]);
    close_output(out, output);
    return launch_exit_status(&launch);
}
