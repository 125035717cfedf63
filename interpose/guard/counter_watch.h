/* Sees RDTSC and RDTSCP in the program's own modules, by turning each into a jump to us.
 *
 * The kernel could trap them instead. But that setting also traps the vDSO, passes to threads and
 * through exec, and kills whoever has SIGSEGV blocked. On aarch64 these functions do nothing. */
#pragma once

void counter_watch_start(void);

/* These do nothing unless it was started. Call the second when a module has been unloaded. */
void counter_watch_new_modules(void);
void counter_watch_forget(void);

void counter_watch_restart_in_child(void);
