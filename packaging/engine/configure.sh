#!/bin/sh
# Finds a C++20 compiler behind MPI's wrapper, and whether Boost.MPI exists for this MPI library. It prints the answers
# for the Makefile.
# shellcheck disable=SC2086  # the compiler and the flags are lists of words
set -u
probe=configure-probe
trap 'rm -f $probe $probe.cpp $probe.o $probe.log' EXIT

fail() {
    echo "error: $1" >&2
    head -n 5 $probe.log >&2
    exit 1
}

links() {
    $compiler $probe.o -o $probe ${LDFLAGS:-} "$@" >$probe.log 2>&1
}

# The MPI libraries that the probe loads, and whatever it needs but cannot find.
needs() {
    ldd -r $probe 2>&1 | sed -n -e 's/^[[:space:]]*\(libmpi\(ch\)\{0,1\}\.so[.0-9]* => [^ ]*\).*/\1/p' \
        -e '/not found/p' -e '/undefined symbol/p' | sort
}

cat >$probe.cpp <<'EOF'
#include <mpi.h>
#include <version>
#if !defined(__cpp_lib_bit_cast) || !defined(__cpp_lib_ranges)
#error the compiler is too old
#endif
int main() { return MPI_Init(nullptr, nullptr); }
EOF
flags="-std=c++20 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX ${CPPFLAGS:-}"
# A wrapper names the compiler that MPI was built with, which may be old or absent. Each lets a variable override it.
compiler=
for behind in '' "${CXX:-}" g++ c++ clang++ g++-15 g++-14 g++-13 g++-12 g++-11; do
    candidate="${behind:+OMPI_CXX=$behind MPICH_CXX=$behind I_MPI_CXX=$behind }$MPICXX"
    if { [ -z "$behind" ] || command -v "$behind" >/dev/null; } &&
        env $candidate $flags -c $probe.cpp >$probe.log 2>&1; then
        compiler="env $candidate"
        break
    fi
done
if [ -z "$compiler" ]; then
    ! grep -q 'mpi\.h' $probe.log || fail "$MPICXX does not find mpi.h, so MPI's development files are missing"
    fail "no compiler behind $MPICXX takes C++20, which needs GCC 11 or later"
fi
# Compute nodes may lack the compiler's module, and so its C++ library.
libraries='-Wl,--as-needed -pthread -ldl'
! links -static-libstdc++ $libraries || libraries="-static-libstdc++ $libraries"
links $libraries || fail "$MPICXX cannot link a program"
without_boost=$(needs)

# A Boost.MPI for another MPI library lacks this constructor, or brings a second MPI library with it.
cat >$probe.cpp <<'EOF'
#include <boost/mpi/communicator.hpp>
#include <boost/version.hpp>
static_assert(BOOST_VERSION >= 107100);
int main() { return MPI_Init(nullptr, nullptr) + boost::mpi::communicator(MPI_COMM_SELF, boost::mpi::comm_attach).rank(); }
EOF
control_plane=plain
if [ "${BOOST:-auto}" != no ] && $compiler $flags -c $probe.cpp >$probe.log 2>&1; then
    boost='-lboost_mpi -lboost_serialization'
    # The static libraries come first, since compute nodes may lack the shared ones.
    for linking in "-Wl,-Bstatic $boost -Wl,-Bdynamic" "$boost"; do
        if links $linking $libraries && [ "$(needs)" = "$without_boost" ]; then
            control_plane=boost libraries="$linking $libraries"
            break
        fi
    done
fi
printf '%s\n' "CONTROL_PLANE := $control_plane" "COMPILER := $compiler" "LIBRARIES := $libraries"
