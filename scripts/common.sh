# shellcheck shell=sh
# Shared by the scripts beside it and by CI. They run from the repository's root.

# Installs those of the named Debian packages that are missing.
install_packages() {
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; going on as if you have the likes of:$missing" >&2
        return 0
    fi
    echo "Installing:$missing" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
}

install_build_packages() {
    install_packages build-essential cmake pkg-config python3 \
        libdw-dev libglib2.0-dev libiberty-dev libsmartcols-dev libyajl-dev libzstd-dev libzydis-dev
}

# Succeeds if nvcc is on the PATH, where it also looks in NVIDIA's usual place.
find_toolkit() {
    PATH="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin"
    command -v nvcc >/dev/null
}

ask_for_toolkit() {
    cat >&2 <<END
$1 the CUDA toolkit, version 12 or 13, and no nvcc was found.
Install it from https://developer.nvidia.com/cuda-downloads, or set CUDA_HOME to where it is.
END
}

# Configures and builds the folder $1, with any further CMake options.
build() {
    folder=$1
    shift
    cmake -S . -B "$folder" --log-level=WARNING "$@"
    cmake --build "$folder" --parallel "$(nproc)"
}
