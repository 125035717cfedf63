#include "schema/modules.h"

#include <fnmatch.h>
#include <string.h>

/* Texts and not arrays, which every preloaded process would have to relocate */
static const char runtimes[] =
    "libstdc++.so* libc++.so* libgfortran[.-]* libnvf.so* libifcore*.so* libflang*.so* "
    "libgomp[.-]* libomp.so* libiomp5.so libnvomp.so* libmpi.so* libmpi_*.so* libmpich*.so* "
    "libmpifort.so* libmagma.so* libkokkos* libboost_chrono.so* libboost_timer.so* lib[at]san.so* ";
static const char libraries[] =
    "libcuda.so* libcudart[.-]* libcublas[.-]* libcublasLt[.-]* libcusolver[.-]* "
    "libcusolverMg.so* libcusparse[.-]* libcusparseLt[.-]* libcudnn*.so.* libcufft.so* "
    "libcurand.so* libcutensor.so* libcupti.so* libnccl.so* libnvblas.so* libnvidia-* "
    "libnvrtc* libnvJitLink* libmagma_sparse.so* libgputrace.so libZydis.so "
    "libc.so* libc-2.* libpthread[.-]* ld-*.so* linux-vdso.so* libomptarget* libffi[.-]* "
    "libacccuda* libaccdev* libacchost.so* libcudafor* libcudadevice.so* "
    "libopen-pal.so* libopen-rte.so* libpmix.so* mca_*.so libuc[mpst].so* libfabric.so* "
    "libevent[_-]* libjemalloc* libtcmalloc* libspdlog* libglog* libabsl_* libboost_log* "
    "libopenblas* libmkl_* libjvm.so libtorch.so libtorch_c* libc10* "
    "*/site-packages/* */dist-packages/* */lib-dynload/* ";

bool text_is_among(const char *text, const char *patterns)
{
    enum { MAX_PATTERN_SIZE = 64 };
    for (const char *end; text && (end = strchr(patterns, ' ')); patterns = end + 1) {
        char pattern[MAX_PATTERN_SIZE] = "";
        memccpy(pattern, patterns, ' ', sizeof pattern - 1);
        pattern[strcspn(pattern, " ")] = '\0';
        if (fnmatch(pattern, text, 0) == 0)
            return true;
    }
    return false;
}

bool path_is_among(const char *path, const char *patterns)
{
    return path && (text_is_among(path, patterns) || text_is_among(basename(path), patterns));
}

enum module_kind module_kind_of(const char *path)
{
    if (path_is_among(path, runtimes))
        return MODULE_RUNTIME;
    if (path_is_among(path, libraries))
        return MODULE_LIBRARY;
    return text_is_among(path, "/lib*/*.so* /usr/lib*/*.so* ") ? MODULE_SYSTEM : MODULE_OWN;
}

bool is_system_program(const char *path)
{
    return text_is_among(path, "/bin/* /sbin/* /usr/bin/* /usr/sbin/* /usr/lib*/* ");
}
