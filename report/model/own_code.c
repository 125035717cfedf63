#include "report/model/own_code.h"

#include "report/model/patterns.h"
#include "schema/modules.h"

static const char files[] =
    "/usr/include/* */include/c++/* */targets/*-linux/include/* */cuda/include/* "
    "*/cuda-[0-9]*/include/* cuda_runtime.h *.cudafe1.* fortran.c fortran_thunking.c "
    "magma_auxiliary.h magma_copy.h magmablas_[sdcz].h */sysdeps/* */lib/gcc/*/include/* "
    "*/lib/clang/*/include/* ";

static const char functions[] =
    "_start __libc_* std::* __gnu_cxx::* thrust::* cub::* Kokkos::* KokkosBlas::* KokkosSparse::* "
    "GOACC_* GOMP_* goacc_* __pgi_* __nvomp_* __cuda* libcudart_static_* *__device_stub_* magmaf_* "
    "magmablasf_* _gfortran* spdlog::* google::Log* absl::* boost::log::* je_* ";

/* Users have functions of such names too, but then mostly with lines. */
static const char functions_without_lines[] =
    "cuda[A-Z]* cudart::* magma_?[gs]et*_internal magma_?copy*_internal magma_?malloc* ";

static const char python_files[] = "*/site-packages/* */dist-packages/* */lib/python3.[0-9]*/* "
                                   "*/lib64/python3.[0-9]*/* <frozen?* <shim> <timeit-src> ";

static const char clock_functions[] =
    "std::chrono::*::now std::__1::chrono::*::now boost::chrono::*::now Kokkos::Timer::* "
    "*_gfortran_cpu_time* *_gfortran_system_clock* *_gfortran_date_and_time *_gfortran_second* "
    "*_gfortran_secnds *_gfortran_[de]time* *_gfortran_time* *_gfortran_mclock* for_cpusec* "
    "for_system_clock* for_date_and_time* *f90_sysclk* *f90_cpu_time* *f90_dandt* "
    "*[Ww]time *[Ww]time_* *WTIME* __rdtsc __rdtscp __interceptor_* ";

static const char python_clock_files[] =
    "<timeit-src> */timeit.py */codetiming/* */contexttimer/* ";

static bool is_listed(const char *function, const char *path, char *const *more)
{
    for (; *more; more++)
        if (**more &&
            (pattern_fits_function(*more, function, 0) || pattern_fits_path(*more, path, 0)))
            return true;
    return false;
}

/* NVIDIA's fortran.c wraps cublasSetMatrix as cublas_set_matrix_, and so on. */
static bool is_fortran_shim(const char *function)
{
    if (!g_str_has_prefix(function, "cublas_") || !g_str_has_suffix(function, "_"))
        return false;
    g_autoptr(GString) name = g_string_new(function);
    g_string_replace(name, "_", "", 0);
    for (size_t i = 0; i < catalogue_function_count; i++)
        if (g_ascii_strcasecmp(name->str, &catalogue_text[catalogue_functions[i].symbol]) == 0)
            return true;
    return false;
}

bool is_foreign_module(const struct module *module, char *const *more)
{
    return module_kind_of(module->path) > MODULE_SYSTEM || is_listed(NULL, module->path, more);
}

bool is_foreign_location(const struct location *location, char *const *more)
{
    const char *function = location->function;
    if (!location->file && function &&
        (text_is_among(function, functions_without_lines) || is_fortran_shim(function)))
        return true;
    return text_is_among(function, functions) || path_is_among(location->file, files) ||
           is_listed(function, location->file, more);
}

bool is_foreign_python(const struct python_code *code, char *const *more)
{
    return text_is_among(code->file, python_files) || is_listed(code->function, code->file, more);
}

bool is_interpreter(const struct module *module)
{
    return path_is_among(module->path, "python python3* libpython3* ");
}

bool hands_work_to_threads(const struct python_frame *frame)
{
    return strstr(frame->code->file, "/torch/autograd/");
}

bool is_clock_function(const char *function)
{
    return text_is_among(function, clock_functions);
}

bool is_python_clock(const struct python_code *code)
{
    return text_is_among(code->file, python_clock_files);
}
