#include <argp.h>
#include <glib.h>
#include <locale.h>
#include <stdlib.h>

#include "report/cli/commands.h"

const char *argp_program_version = "gputrace " GPUTRACE_VERSION;

static const struct command {
    const char *name;
    int (*function)(int argc, char **argv);
} commands[] = {{"run", command_run},
                {"report", command_report},
                {"check", command_check},
                {"dump", command_dump},
                {"seal", command_seal}};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    if (key == ARGP_KEY_NO_ARGS)
        argp_state_help(state, stderr, ARGP_HELP_STD_HELP ^ ARGP_HELP_EXIT_OK ^ ARGP_HELP_EXIT_ERR);
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(argument, commands[i].name) != 0)
            continue;
        g_autofree char *title = g_strconcat("gputrace ", argument, NULL);
        char **argv = &state->argv[state->next - 1];
        argv[0] = title;
        *(int *)state->input = commands[i].function(state->argc - state->next + 1, argv);
        state->next = state->argc;
        return 0;
    }
    argp_error(state, "unknown command '%s'", argument);
    return EINVAL;
}

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .parser = parse,
        .args_doc = "COMMAND [ARGUMENT...]",
        .doc = "Profiles and checks the cuBLAS, CUDA and MAGMA calls of an unmodified program.\v"
               "Commands, each with its own --help:\n"
               "  run -- PROGRAM...        record a program, then print its summary\n"
               "  report [TRACE...]        say where the time went\n"
               "  check [TRACE...]         say whether the program's own timers are right\n"
               "  check -- PROGRAM...      record a program, then check it\n"
               "  dump [TRACE...]          list every call, with its arguments\n"
               "  seal -o FILE [TRACE...]  pack a run with its lines, for another machine",
    };
    (void)setlocale(LC_CTYPE, "");
    argp_err_exit_status = EXIT_UNUSABLE;
    int status = EXIT_UNUSABLE;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &status);
    return status;
}
