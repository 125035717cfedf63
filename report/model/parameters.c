#include "report/model/parameters.h"

#include "schema/calls/data_types.h"

enum { NONE = -1, FILL_VALUE = TRAIT_COUNT };

/* Each entry lists names, with a space on either side. */
static const char *const trait_names[] = {
    [TRAIT_SIDE] = " side mode ",
    [TRAIT_UPLO] = " uplo ",
    [TRAIT_TRANSA] = " trans transa transA opA ",
    [TRAIT_TRANSB] = " transb transB opB ",
    [TRAIT_DIAG] = " diag ",
    [TRAIT_M] = " m rows A.num_rows num_rows ",
    [TRAIT_N] = " n cols A.num_cols num_cols ",
    [TRAIT_K] = " k ",
    [TRAIT_KL] = " kl ",
    [TRAIT_KU] = " ku ",
    [TRAIT_NRHS] = " nrhs x.num_cols ",
    [TRAIT_NNZ] = " nnz nnzA A.nnz ",
    [TRAIT_BATCH] = " batchCount batchSize ",
    [TRAIT_TYPE_A] = " Atype xType dataTypeA type valueType ",
    [TRAIT_TYPE_B] = " Btype yType dataTypeB ",
    [TRAIT_TYPE_C] = " Ctype ",
    [TRAIT_TYPE_COMPUTE] = " computeType ",
    /* These multiply, and count only in the driver's calls. */
    [TRAIT_BYTES] = " ByteCount bytesize size N Width WidthInBytes Height Depth ",
    [TRAIT_GRID] = " gridDimX ",
    " gridDimY ",
    " gridDimZ ",
    [TRAIT_BLOCK] = " blockDimX ",
    " blockDimY ",
    " blockDimZ ",
    [FILL_VALUE] = " uc us ui ",
};

static const char *const parameter_names[PARAMETER_COUNT] = {
    [PARAMETER_STREAM] = " hStream stream ",
    [PARAMETER_EVENT] = " hEvent hStart event ",
    [PARAMETER_END_EVENT] = " hEnd ",
    [PARAMETER_CONTEXT] = " hCtx ctx ",
    [PARAMETER_FLAGS] = " Flags flags ",
    [PARAMETER_ADDRESS] = " dptr p ptr ",
    [PARAMETER_SOURCE] = " src srcDevice srcArray ",
    [PARAMETER_DESTINATION] = " dst dstDevice dstArray ",
    [PARAMETER_SOURCE_TYPE] = " srcMemoryType ",
    [PARAMETER_DESTINATION_TYPE] = " dstMemoryType ",
    [PARAMETER_SOURCE_HOST] = " srcHost ",
    [PARAMETER_DESTINATION_HOST] = " dstHost ",
    [PARAMETER_HANDLE] = " handle ",
    [PARAMETER_MATH_MODE] = " mode ",
    [PARAMETER_DESCRIPTOR] = " matLayout matmulDesc spMatDescr dnMatDescr ",
    [PARAMETER_ATTRIBUTE] = " attr ",
    [PARAMETER_GRAPH] = " hGraph originalGraph ",
    [PARAMETER_EXECUTABLE] = " hGraphExec ",
    [PARAMETER_CHILD_GRAPH] = " childGraph ",
    [PARAMETER_OPERATION] = " computeDesc ",
    [PARAMETER_A] = " Adesc matA ",
    [PARAMETER_B] = " Bdesc ",
    [PARAMETER_RESULT] = " Ddesc matC ",
};

static const struct option {
    const char *enum_type;
    uint64_t first;
    const char *letters;
} options[] = {
    {"cublasOperation_t", 0, "NTCC"}, {"cusparseOperation_t", 0, "NTC"},
    {"magma_trans_t", 111, "NTC"},    {"cublasFillMode_t", 0, "LUF"},
    {"magma_uplo_t", 121, "ULF"},     {"cublasSideMode_t", 0, "LR"},
    {"magma_side_t", 141, "LR"},      {"cublasDiagType_t", 0, "NU"},
    {"magma_diag_t", 131, "NU"},
};

struct plan {
    int8_t fields[PARAMETER_COUNT];
    struct habits habits;
    int type; /* that the function's name implies */
    size_t source_count;
    struct source {
        uint8_t field;
        uint8_t trait;
        const struct option *option;
    } sources[CATALOGUE_MAX_FIELDS];
};

static int index_of(const char *name, const char *const *lists, size_t count)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    for (size_t i = 0; i < count; i++)
        if (lists[i] && strstr(lists[i], word))
            return (int)i;
    return NONE;
}

static const struct option *option_of(const char *enum_type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (strcmp(options[i].enum_type, enum_type) == 0)
            return &options[i];
    return NULL;
}

static char letter_in(const struct option *option, uint64_t value)
{
    bool is_valid = option && value - option->first < strlen(option->letters);
    return (char)(is_valid ? option->letters[value - option->first] : '?');
}

char option_letter(const char *enum_type, uint64_t value)
{
    return letter_in(option_of(enum_type), value);
}

static bool can_give(const struct function *function, const struct field *field, int trait)
{
    if (trait == NONE || field->use != USE_SHAPE)
        return false;
    if (trait <= TRAIT_DIAG)
        return field->kind == KIND_CHAR || option_of(field->enum_type);
    if (trait >= TRAIT_TYPE_A && trait <= TRAIT_TYPE_COMPUTE)
        return g_strv_contains((const char *[]){"cudaDataType_t", "cublasComputeType_t", NULL},
                               field->enum_type);
    return field->kind != KIND_ENUM && (trait < TRAIT_BYTES || function->library == LIBRARY_DRIVER);
}

static bool changes_descriptors(const struct function *function, const struct plan *plan)
{
    if (function->library == LIBRARY_CUBLAS)
        return function->role == ROLE_DESTROY || g_str_has_suffix(function->name, "SetMathMode");
    return (function->library == LIBRARY_CUBLASLT || function->library == LIBRARY_CUSPARSE) &&
           (function->role != ROLE_COMPUTE ||
            (plan->fields[PARAMETER_DESCRIPTOR] != NONE && strstr(function->name, "Set")));
}

static enum graph_effect graph_effect_of(const struct function *function)
{
    const char *name = function->name;
    if (strcmp(name, "cuStreamEndCapture") == 0)
        return GRAPH_CAPTURE_ENDED;
    if (!g_str_has_prefix(name, "cuGraph"))
        return GRAPH_UNTOUCHED;
    if (function->role == ROLE_CREATE || function->role == ROLE_DESTROY)
        return function->role == ROLE_CREATE ? GRAPH_MADE : GRAPH_DESTROYED;
    if (g_str_has_prefix(name, "cuGraphAdd") && g_str_has_suffix(name, "Node"))
        return GRAPH_EXTENDED;
    return strcmp(name, "cuGraphExecUpdate") == 0 ? GRAPH_UPDATED : GRAPH_UNTOUCHED;
}

static struct habits habits_of(const struct function *function, const struct plan *plan)
{
    const char *name = function->name;
    enum formula formula = function_formula(function);
    return (struct habits){
        .is_asynchronous_copy = function->role == ROLE_COPY && strstr(name, "Async"),
        .only_prepares = function->library > LIBRARY_CUDART &&
                         !library_is_magma(function->library) &&
                         (function->role == ROLE_CREATE || strstr(name, "ufferSize") ||
                          strstr(name, "Heuristic")),
        .takes_descriptors = plan->fields[PARAMETER_A] != NONE,
        .changes_descriptors = changes_descriptors(function, plan),
        .is_hybrid = formula >= FORMULA_GETRF || (formula && g_str_has_prefix(name, "cublasXt")),
        .graph_effect = graph_effect_of(function),
    };
}

static const struct plan *plan_of(struct function *function)
{
    if (function->memo)
        return function->memo;
    struct plan *plan = function->memo = g_new0(struct plan, 1);
    memset(plan->fields, NONE, sizeof plan->fields);
    plan->type = function->catalogued ? data_type_lettered(function->catalogued->precision) : NONE;
    for (size_t i = 0; i < function->field_count; i++) {
        const struct field *field = &function->fields[i];
        int parameter = index_of(field->name, parameter_names, PARAMETER_COUNT);
        if (parameter != NONE && plan->fields[parameter] == NONE && field->use != USE_RESULT)
            plan->fields[parameter] = (int8_t)i;
        int trait = index_of(field->name, trait_names, G_N_ELEMENTS(trait_names));
        if (can_give(function, field, trait))
            plan->sources[plan->source_count++] =
                (struct source){(uint8_t)i, (uint8_t)trait, option_of(field->enum_type)};
        if (trait == TRAIT_TYPE_A && field->kind == KIND_ENUM)
            plan->type = NONE;
    }
    plan->habits = habits_of(function, plan);
    return plan;
}

struct habits function_habits(struct function *function)
{
    return plan_of(function)->habits;
}

bool function_has(struct function *function, enum parameter parameter)
{
    return plan_of(function)->fields[parameter] != NONE;
}

uint64_t node_argument(const struct node *node, enum parameter parameter)
{
    int8_t field = plan_of(node->function)->fields[parameter];
    return field == NONE ? 0 : node->values[field];
}

uint64_t node_stream(const struct node *node)
{
    return stream_meant(node_argument(node, PARAMETER_STREAM), node->function->per_thread);
}

void node_shape(const struct node *node, struct shape *shape)
{
    const struct plan *plan = plan_of(node->function);
    shape->present = 0;
    shape->hash = 0;
    if (plan->type != NONE)
        shape_set(shape, TRAIT_TYPE_A, plan->type);
    for (size_t i = 0; i < plan->source_count; i++) {
        const struct source *source = &plan->sources[i];
        enum trait trait = source->trait == FILL_VALUE ? TRAIT_BYTES : source->trait;
        uint64_t value = source->trait == FILL_VALUE ? node->function->fields[source->field].size
                                                     : node->values[source->field];
        if (trait == TRAIT_BYTES)
            value *= (uint64_t)shape_get(shape, TRAIT_BYTES, 1);
        else if (source->option)
            value = (uint64_t)letter_in(source->option, value);
        else if (trait <= TRAIT_DIAG)
            value = g_ascii_isalpha(value) ? (uint64_t)g_ascii_toupper((char)value) : '?';
        shape_set(shape, trait, (int64_t)value);
    }
}
