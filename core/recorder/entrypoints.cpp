// The functions that take the place of MPI's when the recorder is preloaded.
//
// Each call has an entry under its MPI_ and its PMPI_ name, and passes on to the next definition of that name. Fortran
// bindings end in one of the two, with their handles and sentinels already translated. So calls are counted only here,
// and only the outermost of a thread. A Fortran entry merely notes where it was called from.
#include "core/recorder/observers.h"
#include "core/recorder/session.h"

#include <cerrno>

namespace mpilens::recorder
{
namespace
{

/// A variable on the stack of the thread's outermost call, which holds its own address, inverted. If an error handler
/// has left that call without returning, later calls are no deeper in the stack, or have overwritten the variable.
thread_local const volatile std::uintptr_t* outermostMark = nullptr;
thread_local const void* fortranSite = nullptr;

struct Definition {
    const char* symbol;
    std::atomic<void*> address = nullptr;

    void* get()
    {
        if (address.load(std::memory_order_relaxed) == nullptr)
            address.store(nextDefinition(symbol), std::memory_order_relaxed);
        return address.load(std::memory_order_relaxed);
    }
};

/// `observe` is called only if this is the thread's outermost call.
[[gnu::always_inline]] inline int enter(Definition& next, const auto& words, const auto& observe)
{
    void* function = next.get();
    if (function == nullptr)
        return MPI_ERR_UNSUPPORTED_OPERATION;
    volatile std::uintptr_t mark = 0;
    if (std::greater()(outermostMark, &mark) && *outermostMark == ~reinterpret_cast<std::uintptr_t>(outermostMark))
        return passOn(function, words);
    mark = ~reinterpret_cast<std::uintptr_t>(&mark);
    outermostMark = &mark;
    const int result = observe(function);
    outermostMark = nullptr;
    return result;
}

template <const auto& observe, std::size_t Length>
[[gnu::noinline]] int record(Definition& next, Origin origin, Words<Length> words)
{
    return enter(next, words, [&](void* function) {
        if (!isRecording.load(std::memory_order_relaxed))
            return passOn(function, words);
        Call call({origin.call, fortranSite != nullptr ? fortranSite : origin.site});
        return observe(call, function, words);
    });
}

template <std::size_t Length>
[[gnu::noinline]] void passOnFortran(Definition& next, const void* site, const Words<Length>& words)
{
    const void* outer = fortranSite;
    fortranSite = outer != nullptr ? outer : site;
    if (void* function = next.get())
        passOn(function, words);
    fortranSite = outer;
}

int initialise(Definition& next, const auto& words)
{
    return enter(next, words, [&](void* function) {
        const int result = passOn(function, words);
        const int error = errno;
        if (result == MPI_SUCCESS)
            beginSession();
        errno = error;
        return result;
    });
}

int endWith(Ending ending, Definition& next, const auto& words)
{
    endSession(ending);
    void* function = next.get();
    return function == nullptr ? MPI_ERR_UNSUPPORTED_OPERATION : passOn(function, words);
}

template <typename... Parameters>
constexpr std::size_t arityOf(int (* /*signature*/)(Parameters...))
{
    return sizeof...(Parameters);
}

using observer::Completes;

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define EACH_1(f) f(1)
#define EACH_2(f) EACH_1(f), f(2)
#define EACH_3(f) EACH_2(f), f(3)
#define EACH_4(f) EACH_3(f), f(4)
#define EACH_5(f) EACH_4(f), f(5)
#define EACH_6(f) EACH_5(f), f(6)
#define EACH_7(f) EACH_6(f), f(7)
#define EACH_8(f) EACH_7(f), f(8)
#define EACH_9(f) EACH_8(f), f(9)
#define EACH_10(f) EACH_9(f), f(10)
#define EACH_11(f) EACH_10(f), f(11)
#define EACH_12(f) EACH_11(f), f(12)
#define EACH_13(f) EACH_12(f), f(13)
#define PARAMETER(number) Word word##number
#define ARGUMENT(number) word##number

/// The label gives the function its name, which mpi.h has declared with other parameters.
#define ENTRY(Result, symbol, ...)                                                                                     \
    constinit Definition next_##symbol{#symbol};                                                                       \
    [[gnu::visibility("default")]] Result entry_##symbol(__VA_ARGS__) __asm__(#symbol);                                \
    Result entry_##symbol(__VA_ARGS__)

#define C_ENTRY(symbol, name, count, ...)                                                                              \
    ENTRY(int, symbol, EACH_##count(PARAMETER))                                                                        \
    {                                                                                                                  \
        static_assert(arityOf(decltype (&symbol)()) == count);                                                         \
        return record<observer::__VA_ARGS__>(next_##symbol, {"MPI_" #name, __builtin_return_address(0)},               \
                                             Words<count>{EACH_##count(ARGUMENT)});                                    \
    }
#define C_ENTRIES(name, suffix, count, ...)                                                                            \
    C_ENTRY(MPI_##name##suffix, name, count, __VA_ARGS__) C_ENTRY(PMPI_##name##suffix, name, count, __VA_ARGS__)

/// It has the arguments of the C function, and then that for the error code.
#define FORTRAN_ENTRY(symbol, count)                                                                                   \
    ENTRY(void, symbol, EACH_##count(PARAMETER), Word last)                                                            \
    {                                                                                                                  \
        passOnFortran(next_##symbol, __builtin_return_address(0), Words<count + 1>{EACH_##count(ARGUMENT), last});     \
    }
#define FORTRAN_ENTRIES(lower, count)                                                                                  \
    FORTRAN_ENTRY(mpi_##lower##_, count)                                                                               \
    FORTRAN_ENTRY(mpi_##lower##_f08_, count) FORTRAN_ENTRY(mpi_##lower##_f08ts_, count)

#define CALL(name, lower, count, ...) C_ENTRIES(name, , count, __VA_ARGS__) FORTRAN_ENTRIES(lower, count)
#define TIMED(name, lower, count) CALL(name, lower, count, timed)
/// `describe` gets the arguments that the call shares with `like`.
#define DESCRIBED(name, lower, count, form, like, describe)                                                            \
    CALL(name, lower, count, form<decltype(&MPI_##like), transfer::describe>)

#if MPI_VERSION >= 4 && !defined(OPEN_MPI)
#define WITH_BUFFER(name, lower, count, form, like, describe)                                                          \
    DESCRIBED(name, lower, count, form, like, describe)                                                                \
    C_ENTRIES(name, _c, count, form<decltype(&MPI_##like##_c), transfer::describe>)                                    \
    FORTRAN_ENTRY(mpi_##lower##_f08ts_large_, count)
#else
#define WITH_BUFFER DESCRIBED
#endif

// Open MPI 5 has them while it calls itself MPI 3.1.
#if MPI_VERSION >= 4 || (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5)
#define HAS_MPI_4_CALLS 1
#define PERSISTENT WITH_BUFFER
#else
#define HAS_MPI_4_CALLS 0
#define PERSISTENT(...)
#endif

#define COLLECTIVE(name, lower, count, nonblockingCount, persistentCount, describe)                                    \
    WITH_BUFFER(name, lower, count, blocking, name, describe)                                                          \
    WITH_BUFFER(I##lower, i##lower, nonblockingCount, nonblocking, name, describe)                                     \
    PERSISTENT(name##_init, lower##_init, persistentCount, persistent, name, describe)

#include "core/recorder/calls.def"

#define SESSION_ENTRIES(prefix)                                                                                        \
    ENTRY(int, prefix##_Init, EACH_2(PARAMETER))                                                                       \
    {                                                                                                                  \
        return initialise(next_##prefix##_Init, Words<2>{EACH_2(ARGUMENT)});                                           \
    }                                                                                                                  \
    ENTRY(int, prefix##_Init_thread, EACH_4(PARAMETER))                                                                \
    {                                                                                                                  \
        return initialise(next_##prefix##_Init_thread, Words<4>{EACH_4(ARGUMENT)});                                    \
    }                                                                                                                  \
    ENTRY(int, prefix##_Finalize, void)                                                                                \
    {                                                                                                                  \
        return endWith(Ending::Finalize, next_##prefix##_Finalize, Words<0>());                                        \
    }                                                                                                                  \
    ENTRY(int, prefix##_Abort, EACH_2(PARAMETER))                                                                      \
    {                                                                                                                  \
        return endWith(Ending::Abort, next_##prefix##_Abort, Words<2>{EACH_2(ARGUMENT)});                              \
    }

SESSION_ENTRIES(MPI)
SESSION_ENTRIES(PMPI)
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace mpilens::recorder
