/* Each takes the arguments from its own name on, and returns the exit status. */
#pragma once

enum { EXIT_UNUSABLE = 2 }; /* wrong usage, or a trace that cannot be read */

int command_run(int argc, char **argv);
int command_report(int argc, char **argv);
int command_check(int argc, char **argv);
int command_seal(int argc, char **argv);
int command_dump(int argc, char **argv);
