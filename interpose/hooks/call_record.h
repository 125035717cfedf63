/* Records a call's entry and its exit. The thread's recorder is busy during both. */
#pragma once

#include "interpose/record/recorder.h"

/* False if the call is a detail of the one around it. */
bool record_entry(struct recorder *recorder, const struct call_frame *frame);

void record_exit(struct recorder *recorder, const struct call_frame *frame, int32_t status);
