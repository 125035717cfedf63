/* How a function and its arguments are classified. Traces hold these numbers: only append. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum library {
    LIBRARY_DRIVER,
    LIBRARY_CUDART,
    LIBRARY_CUBLAS,
    LIBRARY_CUBLASLT,
    LIBRARY_MAGMA,
    LIBRARY_MAGMASPARSE,
    LIBRARY_CUSOLVER,
    LIBRARY_CUSPARSE,
    LIBRARY_COUNT
};

enum role {
    ROLE_COMPUTE,
    ROLE_KERNEL,
    ROLE_COPY,
    ROLE_MEMSET,
    ROLE_GRAPH_LAUNCH,
    ROLE_HOST_FUNCTION,
    ROLE_WAIT,
    ROLE_QUERY,
    ROLE_ELAPSED_TIME,
    ROLE_RECORD_EVENT,
    ROLE_ORDER,
    ROLE_ALLOCATE,
    ROLE_FREE,
    ROLE_CREATE,
    ROLE_DESTROY,
    ROLE_GRAPH_EDIT,
    ROLE_ADVISE,
    ROLE_SETUP,
    ROLE_BEGIN_CAPTURE, /* from here on, the interposer acts on the driver's calls */
    ROLE_RETAIN_CONTEXT,
    ROLE_RELEASE_CONTEXT,
    ROLE_END_CONTEXT,
    ROLE_UNLOAD_CODE,
    ROLE_LOOKUP,
    ROLE_COUNT
};

enum field_kind {
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_ENUM,
    KIND_CHAR,
    KIND_FLOAT,
    KIND_POINTER,
    KIND_HANDLE,
    KIND_STREAM,
    KIND_EVENT,
    KIND_KERNEL,
    KIND_COUNT
};

enum field_use {
    USE_SHAPE,   /* tends to repeat: stored once, in the call's node */
    USE_VARYING, /* stored with each call, as a difference from the node's last */
    USE_RESULT,  /* written by the call: stored when it has succeeded */
    USE_COUNT
};

/* As CUDA has them: two handles, and a flag for creation */
enum { STREAM_LEGACY = 1, STREAM_PER_THREAD = 2, STREAM_NON_BLOCKING = 1 };

static inline uint64_t stream_meant(uint64_t handle, bool is_per_thread)
{
    return handle ? handle : is_per_thread ? STREAM_PER_THREAD : STREAM_LEGACY;
}

static inline bool library_is_magma(enum library library)
{
    return library == LIBRARY_MAGMA || library == LIBRARY_MAGMASPARSE;
}

/* cuBLAS working through cuBLASLt, or a function reached again through another interposer */
static inline bool library_hides(enum library parent, enum library child)
{
    return !library_is_magma(parent) &&
           (child == parent || (parent == LIBRARY_CUBLAS && child == LIBRARY_CUBLASLT));
}

/* Whether such a call puts work on the device. Only the driver does; the rest call the driver. */
static inline bool is_device_work(enum library library, enum role role)
{
    return library == LIBRARY_DRIVER && role >= ROLE_KERNEL && role <= ROLE_GRAPH_LAUNCH;
}

static inline bool kind_is_signed(enum field_kind kind)
{
    return kind == KIND_SIGNED || kind == KIND_ENUM;
}
