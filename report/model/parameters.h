/* What a function's parameters stand for, going by the names and types that the libraries use. */
#pragma once

#include "report/read/calls.h"
#include "schema/calls/shape.h"

/* Parameters that are wanted call by call, and are no part of a shape. */
enum parameter {
    PARAMETER_STREAM,
    PARAMETER_EVENT, /* of a pair, the first */
    PARAMETER_END_EVENT,
    PARAMETER_CONTEXT,
    PARAMETER_FLAGS,
    PARAMETER_ADDRESS, /* of memory that is freed or registered */
    PARAMETER_SOURCE,
    PARAMETER_DESTINATION,
    PARAMETER_SOURCE_TYPE,
    PARAMETER_DESTINATION_TYPE,
    PARAMETER_SOURCE_HOST,
    PARAMETER_DESTINATION_HOST,
    PARAMETER_HANDLE,
    PARAMETER_MATH_MODE,
    PARAMETER_DESCRIPTOR, /* that a call sets up, changes or destroys */
    PARAMETER_ATTRIBUTE,
    PARAMETER_GRAPH,
    PARAMETER_EXECUTABLE,
    PARAMETER_CHILD_GRAPH,
    PARAMETER_OPERATION, /* the rest are descriptors that a product takes */
    PARAMETER_A,
    PARAMETER_B,
    PARAMETER_RESULT,
    PARAMETER_COUNT
};

enum graph_effect {
    GRAPH_UNTOUCHED,
    GRAPH_MADE, /* empty, or from another */
    GRAPH_CAPTURE_ENDED,
    GRAPH_EXTENDED,
    GRAPH_UPDATED,
    GRAPH_DESTROYED,
};

/* What a function's name says beyond its role */
struct habits {
    bool is_asynchronous_copy;
    bool only_prepares; /* a handle, a workspace's size or a choice of algorithm */
    bool takes_descriptors;
    bool changes_descriptors;
    /* The host takes part in the work, so its rate goes by the time that it lasts. */
    bool is_hybrid;
    uint8_t graph_effect;
};

struct habits function_habits(struct function *function);

bool function_has(struct function *function, enum parameter parameter);

/* Its value in the node's latest call; 0 if the function has no such parameter. */
uint64_t node_argument(const struct node *node, enum parameter parameter);

/* The stream that a driver call names, with 0 replaced by the default one that it means */
uint64_t node_stream(const struct node *node);

/* As much of the shape as a node's own arguments and its function's name give. */
void node_shape(const struct node *node, struct shape *shape);

/* The BLAS letter for a value of an enumeration such as cublasOperation_t. */
char option_letter(const char *enum_type, uint64_t value);
