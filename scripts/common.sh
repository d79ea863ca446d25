# What the scripts share. Source it from the root of the checkout.
# shellcheck shell=bash disable=SC2034

BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkgconf)
VIEWER_PACKAGES=(libsdl2-dev libsdl2-ttf-dev libsdl2-image-dev fonts-dejavu-core)
TEST_PACKAGES=(check python3 libchipmunk-dev xvfb xauth xdotool)
PROJECT_PACKAGES=("${BUILD_PACKAGES[@]}" "${VIEWER_PACKAGES[@]}" "${TEST_PACKAGES[@]}")

BUILD_DIR=${CAROM_BUILD_DIR:-build}
JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

fail() {
    echo "$*" >&2
    exit 1
}

# Installs whichever of the Debian packages are missing. On other systems it names them and carries on.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "If the build fails, install your system's equivalents of these Debian packages: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '<${db:Status-Status}>' "$package" 2>/dev/null) == *'<installed>'* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "As root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update although the others may have all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        fail "Could not install: ${missing[*]}"
}

# Configures every time, so that packages installed since the last run are found, and builds the targets (or all).
build() {
    local options=(-S . -B "$BUILD_DIR")
    if [[ ! -e $BUILD_DIR/CMakeCache.txt ]] && command -v ninja >/dev/null; then options+=(-G Ninja); fi
    cmake "${options[@]}"
    cmake --build "$BUILD_DIR" --parallel "$JOBS" ${1:+--target} "$@"
}
